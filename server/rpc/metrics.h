#ifndef CONESCOPE_SERVER_RPC_METRICS_H_
#define CONESCOPE_SERVER_RPC_METRICS_H_

#include <memory>
#include <string>

#include "absl/status/status.h"

namespace conescope {

// Prometheus metrics. Labels are methods and codes only, never anything of a user's. Thread-safe.
class Metrics {
 public:
  Metrics();
  ~Metrics();

  void CountCall(const std::string& method, absl::StatusCode code, double seconds);
  std::string Text(int sessions_in_memory, int open_streams);

 private:
  struct Families;
  std::unique_ptr<Families> families_;
};

}  // namespace conescope

#endif  // CONESCOPE_SERVER_RPC_METRICS_H_
