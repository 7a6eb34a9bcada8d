// Blurs and pointwise maps of planes. Highway includes this once for each instruction set, so its
// guard toggles.
#if defined(CONESCOPE_CORE_SYNTHESIS_PLANES_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef CONESCOPE_CORE_SYNTHESIS_PLANES_INL_H_
#undef CONESCOPE_CORE_SYNTHESIS_PLANES_INL_H_
#else
#define CONESCOPE_CORE_SYNTHESIS_PLANES_INL_H_
#endif

#include <array>
#include <cmath>
#include <limits>

#include "core/numerics/lanes-inl.h"
#include "core/synthesis/model.h"

HWY_BEFORE_NAMESPACE();
namespace conescope::HWY_NAMESPACE {

template <typename T>
using TagOf = hn::CappedTag<T, 16>;
template <typename T>
using VectorOf = hn::Vec<TagOf<T>>;

template <typename T>
HWY_INLINE VectorOf<T> Fill(double value) {
  return hn::Set(TagOf<T>(), static_cast<T>(value));
}

// out = function(inputs...), a vector at a time. `out` may be one of the inputs.
template <typename T, typename Function, typename... Inputs>
HWY_INLINE void Map(Plane<T>& out, Function function, const Inputs&... inputs) {
  const TagOf<T> tag;
  const auto run = [&](T* to, size_t size, const auto*... from) HWY_ATTR {
    for (size_t i = 0; i < size; i += hn::Lanes(tag))
      hn::Store(function(hn::Load(tag, from + i)...), tag, to + i);
  };
  run(out.data(), out.size(), inputs.data()...);
}

// A separable Gaussian, cut to 31 x 31 and scaled to sum to 1.
template <typename T>
class Gaussian {
 public:
  static constexpr int kRadius = 15;

  Gaussian(double sigma, Boundary boundary) : boundary_(boundary) {
    const auto shape = [&](int a) { return std::exp(-a * a / (2 * sigma * sigma)); };
    double sum = 0;
    for (int a = -kRadius; a <= kRadius; ++a) sum += shape(a);
    for (int a = 0; a <= kRadius && shape(a) > std::numeric_limits<T>::epsilon() / 16; ++a) {
      weights_[a] = static_cast<T>(shape(a) / sum);
      radius_ = a;
    }
  }

  void Apply(const Plane<T>& in, Plane<T>& out) const {
    const int columns = in.columns();
    Plane<T> buffer(1, columns + 2 * Plane<T>::kPadding);
    T* line = buffer.data() + Plane<T>::kPadding;
    std::array<const T*, 2 * kRadius + 1> taps{};
    for (int row = 0; row < in.rows(); ++row) {
      for (int a = -radius_; a <= radius_; ++a)
        taps[kRadius + a] = in.data() + static_cast<size_t>(Inside(row + a, in.rows())) * columns;
      Combine([&](int a) { return taps[kRadius + a]; }, columns, line);
      for (int a = 1; a <= radius_; ++a) {
        line[-a] = line[Inside(-a, columns)];
        line[columns - 1 + a] = line[Inside(columns - 1 + a, columns)];
      }
      // What runs past the row's end is overwritten by the next row, or lands in the padding.
      Combine([&](int a) { return line + a; }, columns,
              out.data() + static_cast<size_t>(row) * columns);
    }
    std::fill_n(out.data() + out.size(), Plane<T>::kPadding, 0);
  }

  // The transpose. A reflecting blur is symmetric if edge samples count half, so this is the blur
  // itself between doubling and halving them. It spoils `in`.
  void ApplyAdjoint(Plane<T>& in, Plane<T>& out) const {
    ScaleEdges(in, 2);
    Apply(in, out);
    ScaleEdges(out, 0.5);
  }

 private:
  int Inside(int index, int size) const {
    if (index >= 0 && index < size) return index;
    if (boundary_ == Boundary::kCircular) return index < 0 ? index + size : index - size;
    return index < 0 ? -index : 2 * (size - 1) - index;
  }

  void ScaleEdges(Plane<T>& plane, T factor) const {
    if (boundary_ == Boundary::kCircular) return;
    for (const int row : {0, plane.rows() - 1}) plane.array().row(row) *= factor;
    for (const int column : {0, plane.columns() - 1}) plane.array().col(column) *= factor;
  }

  // Four vectors at once, so that their sums do not wait for each other.
  template <typename Taps>
  HWY_INLINE void Combine(Taps tap, int count, T* out) const {
    const TagOf<T> tag;
    const int width = static_cast<int>(hn::Lanes(tag));
    for (int i = 0; i < count; i += 4 * width) {
      std::array<VectorOf<T>, 4> sums;
      CONESCOPE_UNROLL
      for (int k = 0; k < 4; ++k)
        sums[k] = hn::Set(tag, weights_[0]) * hn::LoadU(tag, tap(0) + i + k * width);
      for (int a = 1; a <= radius_; ++a) {
        const T* before = tap(-a) + i;
        const T* after = tap(a) + i;
        CONESCOPE_UNROLL
        for (int k = 0; k < 4; ++k) {
          sums[k] = hn::MulAdd(
              hn::Set(tag, weights_[a]),
              hn::LoadU(tag, before + k * width) + hn::LoadU(tag, after + k * width), sums[k]);
        }
      }
      CONESCOPE_UNROLL
      for (int k = 0; k < 4; ++k) hn::StoreU(sums[k], tag, out + i + k * width);
    }
  }

  Boundary boundary_;
  int radius_ = 0;
  std::array<T, kRadius + 1> weights_{};
};

}  // namespace conescope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
