#ifndef CONESCOPE_CLIENT_DISPLAY_CONTROLLER_H_
#define CONESCOPE_CLIENT_DISPLAY_CONTROLLER_H_

#include <string>

#include "client/cpp/client.h"
#include "client/display/presenter.h"

namespace conescope {

struct Timings {
  int fixation_ms = 400;
  int stimulus_ms = 500;  // 0: until the answer.
  int timeout_ms = 0;     // From the onset. 0: none.
  int feedback_ms = 200;  // 0: no feedback.
  int gap_ms = 200;
  int break_every = 100;  // Trials. 0: no breaks.
};

// Takes a participant through a session, and returns it as it then stands: finished, or paused if
// they quit. A paused session is resumed at the start; one that an operator pauses is waited for.
// Each answer is sent until the server acknowledges it, and counts once.
absl::StatusOr<v1::Session> RunSession(const Client& client, const std::string& session,
                                       const Presenter& presenter, const Timings& timings);

}  // namespace conescope

#endif  // CONESCOPE_CLIENT_DISPLAY_CONTROLLER_H_
