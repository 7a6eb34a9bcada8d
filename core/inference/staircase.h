#ifndef CONESCOPE_CORE_INFERENCE_STAIRCASE_H_
#define CONESCOPE_CORE_INFERENCE_STAIRCASE_H_

#include <optional>

#include "core/inference/design.h"
#include "core/inference/posterior.h"

namespace conescope {

// The procedure of Casco-Rodriguez et al. (sections 2.4, 2.5.3 and 6.3): one distortion and
// reference for a block of trials, along which the weight follows a 2-down/1-up staircase. The
// paper states no start or step; here a block starts at the gamut's limit, and steps are 0.1 log
// units.
class Staircase {
 public:
  explicit Staircase(int block_length) : block_length_(block_length) {}

  // The next trial, or nothing if no finite design was found.
  std::optional<Design> Propose(const Posterior& posterior) const;

  // Takes note of the answer to a design that Propose() gave.
  void Record(const Design& design, bool correct);

 private:
  int block_length_;
  int done_in_block_ = 0;
  bool one_right_ = false;
  Design next_;  // Its weight may pass the gamut's limit.
};

}  // namespace conescope

#endif  // CONESCOPE_CORE_INFERENCE_STAIRCASE_H_
