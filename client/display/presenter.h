#ifndef CONESCOPE_CLIENT_DISPLAY_PRESENTER_H_
#define CONESCOPE_CLIENT_DISPLAY_PRESENTER_H_

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "conescope/v1/driver.pb.h"

namespace conescope {

class PreparedStudy;

// A device: it carries out one command, taking as long as that says, and replies.
using Presenter = std::function<absl::StatusOr<v1::DriverReply>(const v1::DriverCommand&)>;

// Someone from the population, with the sensitivity, lapses and errors of calibration that the
// study allows for.
Presenter SimulatedPresenter(const PreparedStudy& study, double age_years, uint64_t seed);

// A lab's own program, spoken to in lines of JSON.
absl::StatusOr<Presenter> DriverPresenter(const std::vector<std::string>& arguments);

struct WindowOptions {
  bool fullscreen = false;
  int patch_pixels = 160;  // The diameter.
};
// Three patches, and the keys 1 to 3. It drives an RGB monitor if the study's display is one, and
// is otherwise a labelled preview, whose answers carry the metadata `preview`.
absl::StatusOr<Presenter> WindowPresenter(const PreparedStudy& study, const WindowOptions& options);

}  // namespace conescope

#endif  // CONESCOPE_CLIENT_DISPLAY_PRESENTER_H_
