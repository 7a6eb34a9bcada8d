#include "core/numerics/random_kernels.h"

#include <numbers>

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/numerics/random_kernels.cc"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>
#include <hwy/contrib/math/math-inl.h>
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace conescope::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

void BoxMuller(NormalBlock& block) {
  const hn::CappedTag<float, 16> d;
  const size_t half = block.size() / 2;
  for (size_t i = 0; i < half; i += hn::Lanes(d)) {
    const auto radius = hn::Sqrt(hn::Set(d, -2) * hn::Log(d, hn::LoadU(d, &block[i])));
    const auto angle = hn::Set(d, 2 * std::numbers::pi_v<float>) * hn::LoadU(d, &block[half + i]);
    hn::StoreU(radius * hn::Cos(d, angle), d, &block[i]);
    hn::StoreU(radius * hn::Sin(d, angle), d, &block[half + i]);
  }
}

}  // namespace conescope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace conescope {

HWY_EXPORT(BoxMuller);
void UniformsToNormals(NormalBlock& block) { HWY_DYNAMIC_DISPATCH(BoxMuller)(block); }

}  // namespace conescope
#endif
