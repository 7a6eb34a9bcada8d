#ifndef CONESCOPE_CORE_SYNTHESIS_NLPD_H_
#define CONESCOPE_CORE_SYNTHESIS_NLPD_H_

#include <array>
#include <vector>

#include "core/synthesis/plane.h"

namespace conescope {

// The normalised Laplacian pyramid of one image (Laparra et al., 2016), as plenoptic has it.
class NormalizedPyramid {
 public:
  static constexpr int kLevels = 6;
  static constexpr int kLeastSide = 33;
  using Levels = std::array<Image, kLevels>;

  explicit NormalizedPyramid(const Image& image);

  // The NLPD. It is 1e-5, not 0, between equal images.
  double DistanceTo(const NormalizedPyramid& other) const;

  // Adds to `by_level` the gradient of `scale` * DistanceTo(other) by this one's normalised levels.
  // Levels that are empty count as zeros.
  void AddDistanceGradient(const NormalizedPyramid& other, double scale, Levels& by_level) const;

  // From such a gradient to one by the image.
  Image Backward(Levels by_level) const;

 private:
  double LevelDistance(const NormalizedPyramid& other, int level) const;

  Levels normalized_;
  Levels gains_;  // One over each local amplitude.
};

// Blurs by (1, 4, 6, 4, 1) / 16 and keeps every other row and column.
Image Reduce(const Image& image);

}  // namespace conescope

#endif  // CONESCOPE_CORE_SYNTHESIS_NLPD_H_
