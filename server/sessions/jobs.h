#ifndef CONESCOPE_SERVER_SESSIONS_JOBS_H_
#define CONESCOPE_SERVER_SESSIONS_JOBS_H_

#include <atomic>
#include <deque>
#include <memory>
#include <mutex>
#include <string>

#include "absl/status/statusor.h"
#include "conescope/v1/synthesis_service.pb.h"
#include "server/sessions/background.h"

namespace conescope {

// Synthesis jobs, run one at a time at low priority and kept in memory. Thread-safe. Destruction
// cancels them.
class Jobs {
 public:
  static constexpr size_t kMaxWaiting = 8;
  static constexpr size_t kMaxKept = 32;

  ~Jobs();

  absl::StatusOr<v1::Job> Create(const v1::CreateJobRequest& request);
  absl::StatusOr<v1::Job> Get(const std::string& name, bool cancel);

 private:
  struct Entry {
    std::string request_id;
    v1::Job job;
    bool cancelled = false;
  };

  std::mutex mutex_;  // Guards the entries and what is in them.
  std::deque<std::shared_ptr<Entry>> entries_;
  BackgroundPool worker_{1, kMaxWaiting};
};

}  // namespace conescope

#endif  // CONESCOPE_SERVER_SESSIONS_JOBS_H_
