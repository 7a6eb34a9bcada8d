#ifndef CONESCOPE_CORE_SYNTHESIS_EIGENDISTORTION_H_
#define CONESCOPE_CORE_SYNTHESIS_EIGENDISTORTION_H_

#include <array>
#include <cstdint>

#include "core/synthesis/metamer.h"

namespace conescope {

// A change to an image, of unit norm, with its Rayleigh quotient.
struct Distortion {
  Image image;
  double value = 0;
  bool converged = false;
};

// The most and the least noticeable distortions of `image` (Berardino et al., 2017): eigenvectors
// of the Fisher matrix J'J. These matrices are singular, and the second is one of many that are
// next to invisible. Fails only if it is cancelled.
absl::StatusOr<std::array<Distortion, 2>> Eigendistortions(const Image& image,
                                                           const ModelSpec& model, uint64_t seed,
                                                           const Progress& progress = {});

// The distortion that the first model sees best for how well the second does, and the reverse. To
// each denominator is added the identity, times `ridge` and its own top eigenvalue.
absl::StatusOr<std::array<Distortion, 2>> DiscriminatingDistortions(
    const Image& image, const std::array<ModelSpec, 2>& models, double ridge, uint64_t seed,
    const Progress& progress = {});

}  // namespace conescope

#endif  // CONESCOPE_CORE_SYNTHESIS_EIGENDISTORTION_H_
