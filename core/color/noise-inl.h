// The noise field, and 3 x 3 algebra, for one observer a lane. Highway includes this once for each
// instruction set, so its guard toggles.
#if defined(CONESCOPE_CORE_COLOR_NOISE_INL_H_) == defined(HWY_TARGET_TOGGLE)
#ifdef CONESCOPE_CORE_COLOR_NOISE_INL_H_
#undef CONESCOPE_CORE_COLOR_NOISE_INL_H_
#else
#define CONESCOPE_CORE_COLOR_NOISE_INL_H_
#endif

#include <array>
#include <vector>

#include "core/color/oddity_kernels.h"
#include "core/numerics/lanes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace conescope::HWY_NAMESPACE {

using V3 = std::array<V, 3>;

struct Symmetric {
  V xx, yy, zz, xy, xz, yz;
};

HWY_INLINE V3 GetThree(const Lanes* fields, int lane) {
  return {Get(fields[0], lane), Get(fields[1], lane), Get(fields[2], lane)};
}

HWY_INLINE V Dot(const V3& a, const V3& b) {
  return hn::MulAdd(a[0], b[0], hn::MulAdd(a[1], b[1], a[2] * b[2]));
}

HWY_INLINE V3 Cross(const V3& a, const V3& b) {
  return {hn::MulSub(a[1], b[2], a[2] * b[1]), hn::MulSub(a[2], b[0], a[0] * b[2]),
          hn::MulSub(a[0], b[1], a[1] * b[0])};
}

HWY_INLINE V3 Column(const Symmetric& m, int index) {
  if (index == 0) return {m.xx, m.xy, m.xz};
  return index == 1 ? V3{m.xy, m.yy, m.yz} : V3{m.xz, m.yz, m.zz};
}

HWY_INLINE V3 Times(const Symmetric& m, const V3& v) {
  return {Dot(Column(m, 0), v), Dot(Column(m, 1), v), Dot(Column(m, 2), v)};
}

HWY_INLINE Symmetric Blend(float first, const Symmetric& a, float second, const Symmetric& b) {
  const V s = Splat(first);
  const V t = Splat(second);
  return {s * a.xx + t * b.xx, s * a.yy + t * b.yy, s * a.zz + t * b.zz,
          s * a.xy + t * b.xy, s * a.xz + t * b.xz, s * a.yz + t * b.yz};
}

HWY_INLINE Symmetric Inverse(const Symmetric& m) {
  const V3 first = Cross(Column(m, 1), Column(m, 2));
  const V scale = Splat(1) / hn::Max(Dot(Column(m, 0), first), Splat(1e-36F));
  return {scale * first[0],
          scale * (m.xx * m.zz - m.xz * m.xz),
          scale * (m.xx * m.yy - m.xy * m.xy),
          scale * first[1],
          scale * first[2],
          scale * (m.xy * m.xz - m.xx * m.yz)};
}

// Solves with the Cholesky factor of a covariance.
class Whitener {
 public:
  HWY_INLINE explicit Whitener(const Symmetric& m)
      : x_(InverseRoot(m.xx)),
        yx_(m.xy * x_),
        zx_(m.xz * x_),
        y_(InverseRoot(m.yy - yx_ * yx_)),
        zy_((m.yz - yx_ * zx_) * y_),
        z_(InverseRoot(m.zz - zx_ * zx_ - zy_ * zy_)) {}

  HWY_INLINE V3 Apply(const V3& v) const {
    const V x = v[0] * x_;
    const V y = (v[1] - yx_ * x) * y_;
    return {x, y, (v[2] - zx_ * x - zy_ * y) * z_};
  }

 private:
  static HWY_INLINE V InverseRoot(V value) {
    return Splat(1) / hn::Sqrt(hn::Max(value, Splat(NoiseField::kLeastVariance)));
  }

  V x_, yx_, zx_, y_, zy_, z_;
};

// NoiseField::Covariance() at the responses to two stimuli at once.
class NoiseEvaluator {
 public:
  explicit NoiseEvaluator(const PackedNoise& noise)
      : noise_(noise), basis_(2 * noise.basis.size()) {
    for (auto& factor : factors_) factor.fill({Splat(0), Splat(0), Splat(0)});
  }

  HWY_INLINE void Evaluate(const std::array<V3, 2>& responses) {
    CONESCOPE_UNROLL
    for (int i = 0; i < 6; ++i) {
      Orders& t = chebyshev_[i / 3][i % 3];
      V before = t[0] = Splat(1);
      V last = t[1] = Clamp(responses[i / 3][i % 3], -1, 1);
      const V twice = last + last;
      for (int n = 2; n <= noise_.highest_order; ++n) {
        t[n] = hn::MulSub(twice, last, before);
        before = last;
        last = t[n];
      }
    }
    Lanes* basis = basis_.data();
    for (const auto [i, j, k] : noise_.basis) {
      CONESCOPE_UNROLL
      for (const auto& t : chebyshev_) Put(t[0][i] * t[1][j] * t[2][k], *basis++, 0);
    }
    basis = basis_.data();
    for (const PackedNoise::Strip& strip : noise_.strips) {
      V3 first = {Splat(0), Splat(0), Splat(0)};
      V3 second = first;
      for (const auto& term : strip.terms) {
        CONESCOPE_UNROLL
        for (int c = 0; c < 3; ++c) {
          const V weight = Splat(term.weights[c]);
          first[c] = hn::MulAdd(weight, Get(basis[2 * term.basis], 0), first[c]);
          second[c] = hn::MulAdd(weight, Get(basis[2 * term.basis + 1], 0), second[c]);
        }
      }
      CONESCOPE_UNROLL
      for (int c = 0; c < 3; ++c) {
        factors_[0][strip.first_column + c][strip.row] = first[c];
        factors_[1][strip.first_column + c][strip.row] = second[c];
      }
    }
  }

  HWY_INLINE Symmetric Covariance(int stimulus) const {
    Symmetric sum{Splat(0), Splat(0), Splat(0), Splat(0), Splat(0), Splat(0)};
    for (int column = 0; column < noise_.columns; ++column) {
      const V3& u = factors_[stimulus][column];
      sum = {hn::MulAdd(u[0], u[0], sum.xx), hn::MulAdd(u[1], u[1], sum.yy),
             hn::MulAdd(u[2], u[2], sum.zz), hn::MulAdd(u[0], u[1], sum.xy),
             hn::MulAdd(u[0], u[2], sum.xz), hn::MulAdd(u[1], u[2], sum.yz)};
    }
    const V jitter = Splat(1 + NoiseField::kVarianceJitter);
    const V least = Splat(NoiseField::kLeastVariance);
    return {hn::MulAdd(sum.xx, jitter, least),
            hn::MulAdd(sum.yy, jitter, least),
            hn::MulAdd(sum.zz, jitter, least),
            sum.xy,
            sum.xz,
            sum.yz};
  }

  // The gradient of v' Covariance(stimulus) v by that stimulus's `response`.
  HWY_INLINE V3 VarianceGradient(int stimulus, const V3& response, const V3& v) const {
    const std::array<Orders, 3>& t = chebyshev_[stimulus];
    std::array<Orders, 3> slopes;
    for (int axis = 0; axis < 3; ++axis) {
      Orders& s = slopes[axis];
      s[0] = Splat(0);
      s[1] = hn::IfThenElseZero(hn::Abs(response[axis]) < Splat(1), Splat(1));
      for (int n = 2; n <= noise_.highest_order; ++n) {
        s[n] = Splat(2) * (s[1] * t[axis][n - 1] + t[axis][1] * s[n - 1]) - s[n - 2];
      }
    }
    V3 gradient = {Splat(0), Splat(0), Splat(0)};
    for (const PackedNoise::Strip& strip : noise_.strips) {
      V3 by_entry;
      CONESCOPE_UNROLL
      for (int c = 0; c < 3; ++c) {
        by_entry[c] = Splat(2) * v[strip.row] * Dot(v, factors_[stimulus][strip.first_column + c]);
      }
      for (const auto& [index, weights] : strip.terms) {
        const auto [i, j, k] = noise_.basis[index];
        const V by_basis = Dot(by_entry, {Splat(weights[0]), Splat(weights[1]), Splat(weights[2])});
        const V with_third = by_basis * t[2][k];
        gradient[0] = hn::MulAdd(with_third, slopes[0][i] * t[1][j], gradient[0]);
        gradient[1] = hn::MulAdd(with_third, t[0][i] * slopes[1][j], gradient[1]);
        if (k > 0)
          gradient[2] = hn::MulAdd(by_basis * slopes[2][k], t[0][i] * t[1][j], gradient[2]);
      }
    }
    return gradient;
  }

 private:
  using Orders = std::array<V, NoiseField::kMaxOrder + 1>;

  const PackedNoise& noise_;
  std::array<std::array<Orders, 3>, 2> chebyshev_;  // By stimulus and axis.
  std::vector<Lanes> basis_;                        // The two stimuli in turn.
  // The columns of U, rounded up to whole strips.
  std::array<std::array<V3, NoiseField::kMaxColumns + 2>, 2> factors_;
};

}  // namespace conescope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
