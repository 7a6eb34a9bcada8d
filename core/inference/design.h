#ifndef CONESCOPE_CORE_INFERENCE_DESIGN_H_
#define CONESCOPE_CORE_INFERENCE_DESIGN_H_

#include <Eigen/Core>

namespace conescope {

// The stimuli that can be shown: `channels` values, each from `lower` to `upper`.
struct Gamut {
  int channels = 0;
  double lower = 0;
  double upper = 1;
};

// What a participant is asked to tell apart.
struct StimulusPair {
  Eigen::VectorXd reference;
  Eigen::VectorXd comparison;
};

// A protocol's choice for one trial: comparison = reference + weight * distortion.
struct Design {
  Eigen::VectorXd reference;
  Eigen::VectorXd distortion;  // Unit length.
  double weight = 0;           // Not negative.

  // The design that shows `pair`. Identical stimuli get weight 0 and an arbitrary distortion.
  static Design Between(const StimulusPair& pair);

  // The two stimuli. Rounding never takes the comparison outside `gamut`.
  StimulusPair Pair(const Gamut& gamut) const;

  // The largest weight that keeps the comparison inside `gamut`.
  double LargestWeight(const Gamut& gamut) const;
};

}  // namespace conescope

#endif  // CONESCOPE_CORE_INFERENCE_DESIGN_H_
