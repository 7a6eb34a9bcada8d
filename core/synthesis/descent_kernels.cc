#include "core/synthesis/descent_kernels.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/synthesis/descent_kernels.cc"
#include <hwy/foreach_target.h>
#include "core/numerics/lanes-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace conescope::HWY_NAMESPACE {

void Descend(const MomentumStep& step, Plane<float>& image, Plane<float>& ahead) {
  for (size_t i = 0; i < image.size(); i += kWidth) {
    const auto at = [i](const Plane<float>& plane)
                        HWY_ATTR { return hn::Load(kTag, plane.data() + i); };
    const V move =
        (at(step.gradient) + at(step.force)) / hn::Max(at(step.stiffness), Splat(1e-20F));
    const V next = Clamp(at(ahead) - Splat(step.rate) * move, 0, 1);
    hn::Store(hn::MulAdd(Splat(step.momentum), next - at(image), next), kTag, ahead.data() + i);
    hn::Store(next, kTag, image.data() + i);
  }
}

}  // namespace conescope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace conescope {

HWY_EXPORT(Descend);
void TakeMomentumStep(const MomentumStep& step, Plane<float>& image, Plane<float>& ahead) {
  HWY_DYNAMIC_DISPATCH(Descend)(step, image, ahead);
}

}  // namespace conescope
#endif
