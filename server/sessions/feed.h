#ifndef CONESCOPE_SERVER_SESSIONS_FEED_H_
#define CONESCOPE_SERVER_SESSIONS_FEED_H_

#include <google/protobuf/message.h>

#include <condition_variable>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <thread>

#include "server/sessions/live_sessions.h"

namespace conescope {

// One message of a stream, encoded once for however many read it. Thread-safe.
class Frame {
 public:
  explicit Frame(std::unique_ptr<google::protobuf::Message> message)
      : message_(std::move(message)) {}

  const std::string& bytes() const;
  const std::string& json() const;

 private:
  const std::unique_ptr<google::protobuf::Message> message_;
  mutable std::once_flag bytes_made_;
  mutable std::once_flag json_made_;
  mutable std::string bytes_;
  mutable std::string json_;
};

// Sends a frame to one reader, and fails if they have gone. Null is a sign of life, each second.
using FrameSink = std::function<absl::Status(const Frame*)>;

// Tells watchers of changes, whichever server made them. One thread of low priority looks at the
// store a few times a second while anyone watches, so a booth's call does nothing for watchers,
// and a slow reader holds up only itself. Thread-safe.
class Feed {
 public:
  explicit Feed(LiveSessions& sessions);
  ~Feed();

  // These return when the stream ends.
  absl::Status WatchSession(const std::string& name, const FrameSink& sink);
  // An empty `study` stands for all.
  absl::Status WatchSessions(const std::string& study, const FrameSink& sink);

  // Ends every stream, with UNAVAILABLE.
  void Stop();

 private:
  using Revisions = std::map<std::string, int64_t>;

  // What one or more readers watch.
  struct Topic {
    int readers = 0;
    int64_t revision = -1;  // Of a session.
    int64_t version = 0;    // Rises with each frame or error.
    absl::Status status;
    bool last = false;
    std::shared_ptr<const Frame> frame;
    // Of an overview: the frame holds the changes from the previous version's state to this.
    std::shared_ptr<const Revisions> state;
  };

  void Poll();
  void RefreshSession(const std::string& name, int64_t known_revision);
  void RefreshOverview(const std::string& study, const std::shared_ptr<const Revisions>& before,
                       const absl::StatusOr<std::shared_ptr<const Revisions>>& now);
  void Publish(const std::string& key, const std::function<void(Topic&)>& change);
  // Calls `deliver` with each version of the topic that the reader is in time for.
  absl::Status Follow(const std::string& key, const FrameSink& sink,
                      const std::function<absl::Status(const Topic&)>& deliver);
  // Sends what differs between two states, in frames of bounded size.
  absl::Status SendChanges(const std::string& study, const Revisions& before,
                           const Revisions& after, size_t frame_limit,
                           const std::function<absl::Status(std::shared_ptr<const Frame>)>& send);

  LiveSessions& sessions_;
  std::mutex mutex_;  // Guards all below.
  std::condition_variable published_;
  std::condition_variable wanted_;
  // By the name of a session, or of a study, or "" for every study.
  std::map<std::string, Topic> topics_;
  bool newcomer_ = false;
  bool stopping_ = false;
  std::jthread poller_;
};

}  // namespace conescope

#endif  // CONESCOPE_SERVER_SESSIONS_FEED_H_
