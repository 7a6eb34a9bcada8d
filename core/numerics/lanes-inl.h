// Shorthand for kernels on floats. Highway includes this once for each instruction set, so its
// guard toggles.
#if defined(CONESCOPE_CORE_NUMERICS_LANES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef CONESCOPE_CORE_NUMERICS_LANES_INL_H_
#undef CONESCOPE_CORE_NUMERICS_LANES_INL_H_
#else
#define CONESCOPE_CORE_NUMERICS_LANES_INL_H_
#endif

// clang-format off
#include <hwy/highway.h>
#include <hwy/contrib/math/math-inl.h>
// clang-format on

#include <array>
#include <numbers>

#include "core/numerics/batch.h"

// Before a short loop of fixed length whose values should stay in registers.
#define CONESCOPE_UNROLL _Pragma("GCC unroll 20")

HWY_BEFORE_NAMESPACE();
namespace conescope::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

inline constexpr hn::CappedTag<float, kBlock> kTag;
using V = hn::Vec<decltype(kTag)>;
inline constexpr int kWidth = static_cast<int>(hn::MaxLanes(kTag));

HWY_INLINE V Splat(float value) { return hn::Set(kTag, value); }
HWY_INLINE V Get(const Lanes& lanes, int lane) { return hn::Load(kTag, lanes.at + lane); }
HWY_INLINE void Put(V value, Lanes& lanes, int lane) { hn::Store(value, kTag, lanes.at + lane); }
HWY_INLINE float Total(V value) { return hn::GetLane(hn::SumOfLanes(kTag, value)); }
HWY_INLINE V Clamp(V value, float low, float high) {
  return hn::Min(hn::Max(value, Splat(low)), Splat(high));
}

// exp(x) to 3e-7, for x from -80 to 80. Highway's Exp() also guards against overflow, at half the
// speed.
HWY_INLINE V FastExp(V x) {
  const hn::RebindToSigned<decltype(kTag)> integers;
  const V twos = hn::Max(x, Splat(-80)) * Splat(std::numbers::log2e_v<float>);
  const auto whole = hn::NearestInt(twos);
  const V r = (twos - hn::ConvertTo(kTag, whole)) * Splat(std::numbers::ln2_v<float>);
  V sum = Splat(1.0F / 720);
  CONESCOPE_UNROLL
  for (const float term : {1.0F / 120, 1.0F / 24, 1.0F / 6, 0.5F, 1.0F, 1.0F}) {
    sum = hn::MulAdd(sum, r, Splat(term));
  }
  return hn::BitCast(kTag, hn::BitCast(integers, sum) + hn::ShiftLeft<23>(whole));
}

}  // namespace conescope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
