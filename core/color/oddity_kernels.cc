#include "core/color/oddity_kernels.h"

#include <algorithm>
#include <map>
#include <utility>

#include "core/color/oddity_table.h"

// clang-format off
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/color/oddity_kernels.cc"
#include <hwy/foreach_target.h>
#include "core/color/noise-inl.h"
// clang-format on

HWY_BEFORE_NAMESPACE();
namespace conescope::HWY_NAMESPACE {

// The mean responses to the two stimuli, and the signal that tells them apart.
HWY_INLINE V3 Respond(const Lanes* observer, int lane, int channels, const float* reference,
                      const float* difference, std::array<V3, 2>& responses) {
  V3 base;
  V3 change;
  CONESCOPE_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    base[axis] = Get(observer[observer_field::kOffset + axis], lane);
    change[axis] = Splat(0);
  }
  const Lanes* matrix = observer + observer_field::kMatrix;
  for (int channel = 0; channel < channels; ++channel, matrix += 3) {
    CONESCOPE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const V entry = Get(matrix[axis], lane);
      base[axis] = hn::MulAdd(entry, Splat(reference[channel]), base[axis]);
      change[axis] = hn::MulAdd(entry, Splat(difference[channel]), change[axis]);
    }
  }
  CONESCOPE_UNROLL
  for (int axis = 0; axis < 3; ++axis) {
    responses[0][axis] = base[axis];
    responses[1][axis] = base[axis] + change[axis];
    change[axis] = change[axis] * Get(observer[observer_field::kSensitivity + axis], lane);
  }
  return change;
}

// The chance of a wrong answer, lapses apart, is exp(-exponent).
HWY_INLINE V WrongFrom(V exponent) { return FastExp(hn::Neg(Clamp(exponent, 0.2F, 30))); }

HWY_INLINE V WithLapses(V wrong, V lapse_rate) {
  const V lapsed = hn::MulAdd(lapse_rate, Splat(2.0F / 3) - wrong, wrong);
  return Splat(1) - hn::Max(lapsed, Splat(kLeastProbability));
}

HWY_INLINE V Polynomial(const float* coefficients, int degree, V x) {
  V sum = Splat(coefficients[degree]);
  CONESCOPE_UNROLL
  for (int k = degree - 1; k >= 0; --k) sum = hn::MulAdd(sum, x, Splat(coefficients[k]));
  return sum;
}

// The features are those of tools/fit_oddity.py, in its order.
HWY_INLINE V WrongExponent(const V3& signal, const Symmetric& reference,
                           const Symmetric& comparison) {
  const Symmetric precision = Inverse(Blend(2.0F / 3, reference, 1.0F / 3, comparison));
  const Symmetric change = Blend(-1.0F / 3, reference, 1.0F / 3, comparison);
  const V3 v = Times(precision, signal);
  const V3 y = Times(change, v);
  const V q = hn::Max(Dot(signal, v), Splat(0));
  const V scale = Splat(1) / (q + Splat(kOddityKnee));
  const V x = q * scale;
  const V a1 = Dot(v, y) * scale;
  const V a2 = Dot(y, Times(precision, y)) * scale;
  const std::array<V3, 3> e = {Times(precision, Column(change, 0)),
                               Times(precision, Column(change, 1)),
                               Times(precision, Column(change, 2))};
  const V t1 = e[0][0] + e[1][1] + e[2][2];
  const V t2 = e[0][0] * e[0][0] + e[1][1] * e[1][1] + e[2][2] * e[2][2] +
               Splat(2) * (e[0][1] * e[1][0] + e[0][2] * e[2][0] + e[1][2] * e[2][1]);
  const V t3 =
      Splat(3) * Dot(e[0], Cross(e[1], e[2])) + t1 * (Splat(1.5F) * t2 - Splat(0.5F) * t1 * t1);
  const V t11 = t1 * t1;
  const V a11 = a1 * a1;
  const std::array<V, kOddityDegrees.size()> features = {
      Splat(1), t1,      a1,      t2,      a2,       t11,      t1 * a1,  a11,     t3,
      t1 * t2,  t1 * a2, a1 * t2, a1 * a2, t11 * t1, t11 * a1, t1 * a11, a11 * a1};
  V sum = Splat(0);
  const float* coefficients = kOddityCoefficients.data();
  CONESCOPE_UNROLL
  for (size_t i = 0; i < features.size(); ++i) {
    sum = hn::MulAdd(features[i], Polynomial(coefficients, kOddityDegrees[i], x), sum);
    coefficients += kOddityDegrees[i] + 1;
  }
  return (q + Splat(kOddityKnee)) * hn::Max(sum, Splat(0.02F));
}

void Probabilities(const PackedNoise& noise, int channels, const Batch& observers,
                   const PairList& pairs, Batch& out) {
  NoiseEvaluator evaluator(noise);
  std::array<V3, 2> responses;
  const int count = pairs.size();
  for (int i = 0; i < observers.padded_size(); i += kWidth) {
    const Lanes* observer = observers.block(i / kBlock);
    const int lane = i % kBlock;
    for (int pair = 0; pair < count; ++pair) {
      const V3 signal = Respond(observer, lane, channels, pairs.reference(pair),
                                pairs.difference(pair), responses);
      evaluator.Evaluate(responses);
      const V wrong =
          WrongFrom(WrongExponent(signal, evaluator.Covariance(0), evaluator.Covariance(1)));
      Put(WithLapses(wrong, Get(observer[observer_field::kLapseRate], lane)),
          out.block(i / kBlock)[pair], lane);
    }
  }
}

void Linearized(const PackedNoise& noise, int channels, const Batch& observers,
                const PairList& pair, Batch& out) {
  NoiseEvaluator evaluator(noise);
  std::array<V3, 2> responses;
  for (int i = 0; i < observers.padded_size(); i += kWidth) {
    const Lanes* observer = observers.block(i / kBlock);
    Lanes* result = out.block(i / kBlock);
    const int lane = i % kBlock;
    const V3 signal =
        Respond(observer, lane, channels, pair.reference(0), pair.difference(0), responses);
    evaluator.Evaluate(responses);
    const V3 v =
        Times(Inverse(Blend(2.0F / 3, evaluator.Covariance(0), 1.0F / 3, evaluator.Covariance(1))),
              signal);
    const V q = hn::Max(Dot(signal, v), Splat(0));
    const V x = q / (q + Splat(kOddityKnee));
    V h = Splat(kOddityCoefficients[kOddityDegrees[0]]);
    V h_slope = Splat(0);
    for (int k = kOddityDegrees[0] - 1; k >= 0; --k) {
      h_slope = hn::MulAdd(h_slope, x, h);
      h = hn::MulAdd(h, x, Splat(kOddityCoefficients[k]));
    }
    const V wrong = WrongFrom((q + Splat(kOddityKnee)) * h);
    const V lapse_rate = Get(observer[observer_field::kLapseRate], lane);
    Put(WithLapses(wrong, lapse_rate), result[0], lane);

    // dq = 2 v . d(signal) - v' d(pooled covariance) v.
    const V by_q = (Splat(1) - lapse_rate) * wrong * hn::MulAdd(h_slope, Splat(1) - x, h);
    const V3 reference_noise = evaluator.VarianceGradient(0, responses[0], v);
    const V3 comparison_noise = evaluator.VarianceGradient(1, responses[1], v);
    V3 by_both;
    V3 by_comparison;
    for (int axis = 0; axis < 3; ++axis) {
      const V gain = Splat(2) * Get(observer[observer_field::kSensitivity + axis], lane);
      by_both[axis] =
          by_q * Splat(-1.0F / 3) * (Splat(2) * reference_noise[axis] + comparison_noise[axis]);
      by_comparison[axis] = by_q * (gain * v[axis] - Splat(1.0F / 3) * comparison_noise[axis]);
    }
    for (int channel = 0; channel < channels; ++channel) {
      const V3 column = GetThree(observer + observer_field::kMatrix + 3 * channel, lane);
      Put(Dot(column, by_both), result[1 + channel], lane);
      Put(Dot(column, by_comparison), result[1 + channels + channel], lane);
    }
  }
}

void ResponseJacobians(const PackedNoise& noise, int channels, const Batch& observers,
                       const PairList& pair, bool whitened, Batch& out) {
  NoiseEvaluator evaluator(noise);
  std::array<V3, 2> responses;
  for (int i = 0; i < observers.padded_size(); i += kWidth) {
    const Lanes* observer = observers.block(i / kBlock);
    const int lane = i % kBlock;
    Respond(observer, lane, channels, pair.reference(0), pair.difference(0), responses);
    evaluator.Evaluate(responses);
    const Whitener whitener(evaluator.Covariance(0));
    const V3 sensitivity = GetThree(observer + observer_field::kSensitivity, lane);
    for (int channel = 0; channel < channels; ++channel) {
      V3 column = GetThree(observer + observer_field::kMatrix + 3 * channel, lane);
      for (int axis = 0; axis < 3; ++axis) column[axis] = column[axis] * sensitivity[axis];
      if (whitened) column = whitener.Apply(column);
      for (int axis = 0; axis < 3; ++axis) {
        Put(column[axis], out.block(i / kBlock)[axis * channels + channel], lane);
      }
    }
  }
}

}  // namespace conescope::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace conescope {

HWY_EXPORT(Probabilities);
HWY_EXPORT(Linearized);
HWY_EXPORT(ResponseJacobians);

PackedNoise::PackedNoise(const NoiseField& field) {
  std::map<std::array<int, 3>, int> indices;
  std::map<std::pair<int, int>, std::map<int, std::array<float, 3>>> weights;
  for (const NoiseField::Term& term : field.terms()) {
    const auto [entry, added] = indices.try_emplace(term.order, static_cast<int>(basis.size()));
    if (added) basis.push_back(term.order);
    const int first_column = term.column / 3 * 3;
    weights[{term.row, first_column}][entry->second][term.column % 3] =
        static_cast<float>(term.weight);
    highest_order = std::max(highest_order, std::ranges::max(term.order));
    columns = std::max(columns, first_column + 3);
  }
  for (const auto& [place, terms] : weights) {
    strips.push_back({place.first, place.second, {}});
    for (const auto& [index, three] : terms) strips.back().terms.push_back({index, three});
  }
}

Batch OddityProbabilityCorrect(const PackedNoise& noise, int channels, const Batch& observers,
                               const PairList& pairs) {
  Batch out(observers.size(), pairs.size());
  HWY_DYNAMIC_DISPATCH(Probabilities)(noise, channels, observers, pairs, out);
  return out;
}

Batch OddityLinearize(const PackedNoise& noise, int channels, const Batch& observers,
                      const PairList& pair) {
  Batch out(observers.size(), 1 + 2 * channels);
  HWY_DYNAMIC_DISPATCH(Linearized)(noise, channels, observers, pair, out);
  return out;
}

Batch OddityJacobians(const PackedNoise& noise, const Batch& observers,
                      const Eigen::VectorXd& stimulus, bool whitened) {
  const int channels = static_cast<int>(stimulus.size());
  Batch out(observers.size(), 3 * channels);
  const PairList pair({stimulus, stimulus});
  HWY_DYNAMIC_DISPATCH(ResponseJacobians)(noise, channels, observers, pair, whitened, out);
  return out;
}

}  // namespace conescope
#endif
