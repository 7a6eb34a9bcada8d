#ifndef CONESCOPE_CORE_RECORDS_STUDY_H_
#define CONESCOPE_CORE_RECORDS_STUDY_H_

#include <memory>

#include "absl/status/statusor.h"
#include "conescope/v1/study.pb.h"

namespace conescope {

class Experiment;

// A valid study, with the mathematics that its sessions share. Immutable, so thread-safe. It takes
// milliseconds to make: keep one for each study in use.
class PreparedStudy {
 public:
  // Checks `study`, naming the first bad field, and spells out its defaults, its calibration's
  // hash and its warnings. `name`, `create_time` and `version` are the caller's to set, and are
  // kept. A study that came from study() prepares to itself, so stored and imported ones come
  // through here too.
  static absl::StatusOr<std::shared_ptr<const PreparedStudy>> Create(v1::Study study);

  const v1::Study& study() const { return study_; }
  const std::shared_ptr<const Experiment>& experiment() const { return experiment_; }

 private:
  PreparedStudy() = default;

  v1::Study study_;
  std::shared_ptr<const Experiment> experiment_;
};

// `study` as lists show it: without spectra, response curves and noise weights.
v1::Study AbridgeStudy(v1::Study study);

}  // namespace conescope

#endif  // CONESCOPE_CORE_RECORDS_STUDY_H_
