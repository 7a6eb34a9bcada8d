#include "core/inference/design.h"

#include <algorithm>
#include <limits>

namespace conescope {

Design Design::Between(const StimulusPair& pair) {
  const Eigen::VectorXd difference = pair.comparison - pair.reference;
  const double weight = difference.norm();
  if (weight == 0) return {pair.reference, Eigen::VectorXd::Unit(difference.size(), 0), 0};
  return {pair.reference, difference / weight, weight};
}

StimulusPair Design::Pair(const Gamut& gamut) const {
  return {reference, (reference + weight * distortion).cwiseMax(gamut.lower).cwiseMin(gamut.upper)};
}

double Design::LargestWeight(const Gamut& gamut) const {
  double largest = std::numeric_limits<double>::infinity();
  for (int i = 0; i < distortion.size(); ++i) {
    if (distortion[i] == 0) continue;
    const double limit = distortion[i] > 0 ? gamut.upper : gamut.lower;
    largest = std::min(largest, (limit - reference[i]) / distortion[i]);
  }
  return std::max(largest, 0.0);
}

}  // namespace conescope
