#ifndef CONESCOPE_CORE_INFERENCE_OPTIMAL_H_
#define CONESCOPE_CORE_INFERENCE_OPTIMAL_H_

#include <optional>
#include <vector>

#include "core/inference/design.h"
#include "core/inference/posterior.h"
#include "core/numerics/random.h"

namespace conescope {

// How much an answer is expected to lower the summed variance of the target fields f:
// |Cov(f, p)|^2 / (mean(p) (1 - mean(p)))^exponent, where p is each observer's chance of being
// right. That is exact for an exponent of 1; a smaller one favours answers that are less
// foreseeable.
struct ExpectedGain {
  double value = 0;
  // The derivative of log(value) by each observer's p.
  Eigen::ArrayXf log_slopes;
};
ExpectedGain GainOfAnswer(const Batch& observers, FieldRange target, const Eigen::ArrayXf& weights,
                          const Eigen::ArrayXf& probabilities, double exponent);

// Chooses, on every trial, the pair of stimuli anywhere in the gamut with the largest
// ExpectedGain. It climbs from several starts on a sample of the posterior, and picks among the
// summits on the whole of it. The work is bounded.
class OptimalProtocol {
 public:
  // The next trial, or nothing if no finite design was found.
  std::optional<Design> Propose(const Posterior& posterior, Random& random) const;

  // Takes note of a design that was shown, as a start for later searches.
  void Record(const Design& design, bool correct);

 private:
  std::vector<Design> recent_;
};

}  // namespace conescope

#endif  // CONESCOPE_CORE_INFERENCE_OPTIMAL_H_
