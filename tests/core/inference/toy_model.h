#ifndef CONESCOPE_TESTS_CORE_INFERENCE_TOY_MODEL_H_
#define CONESCOPE_TESTS_CORE_INFERENCE_TOY_MODEL_H_

#include <cmath>

#include "core/inference/observer_model.h"

namespace conescope {

// An example of an observer model, after Figure 1 of Casco-Rodriguez et al. The stimulus has two
// values. An observer sees only its projection on the direction at their angle, through Gaussian
// noise. The prior of the angle has three modes.
class ToyModel final : public ObserverModel {
 public:
  static constexpr double kNoise = 0.15;

  // The map from the standard normal latent is flat at three places, where the prior piles up.
  static double Angle(double z) { return 0.9 + 0.3 * (z - 0.2 * std::sin(4.5 * z)); }

  // Chance with no signal, and nearly sure with a large one.
  static double Probability(double signal) {
    return 0.999 - 0.499 * std::exp(-signal * signal / 2);
  }

  Gamut gamut() const override { return {2, 0, 1}; }
  int latent_count() const override { return 1; }
  FieldRange target_fields() const override { return {0, 1}; }

  Batch Prepare(const Batch& latents) const override {
    return ForEach(latents, 1, [](float z) { return Eigen::VectorXd::Constant(1, Angle(z)); });
  }

  Batch ProbabilityCorrect(const Batch& observers, const PairList& pairs) const override {
    Batch out(observers.size(), pairs.size());
    for (int i = 0; i < observers.padded_size(); ++i) {
      const double x = std::cos(observers(i, 0)) / kNoise;
      const double y = std::sin(observers(i, 0)) / kNoise;
      for (int k = 0; k < pairs.size(); ++k)
        out(i, k) = Probability(x * pairs.difference(k)[0] + y * pairs.difference(k)[1]);
    }
    return out;
  }

  Batch Linearize(const Batch& observers, const PairList& pair) const override {
    return ForEach(observers, 5, [&](float angle) {
      const double signal = Seen(angle).dot(Eigen::Vector2f(pair.difference(0)).cast<double>());
      const Eigen::Vector2d slope = 0.499 * signal * std::exp(-signal * signal / 2) * Seen(angle);
      return Eigen::VectorXd{{Probability(signal), 0, 0, slope[0], slope[1]}};
    });
  }

  Batch Jacobians(const Batch& observers, const Eigen::VectorXd& /*stimulus*/,
                  bool whitened) const override {
    return ForEach(observers, 2, [&](float angle) {
      return Eigen::VectorXd(Seen(angle) * (whitened ? 1 : kNoise));
    });
  }

  static Eigen::Vector2d Seen(double angle) {
    return {std::cos(angle) / kNoise, std::sin(angle) / kNoise};
  }

 private:
  template <typename Function>
  static Batch ForEach(const Batch& in, int fields, Function function) {
    Batch out(in.size(), fields);
    for (int i = 0; i < in.padded_size(); ++i) out.SetMember(i, function(in(i, 0)));
    return out;
  }
};

}  // namespace conescope

#endif  // CONESCOPE_TESTS_CORE_INFERENCE_TOY_MODEL_H_
