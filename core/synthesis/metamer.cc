#include "core/synthesis/metamer.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <memory>

#include "core/numerics/parallel.h"
#include "core/numerics/random.h"
#include "core/synthesis/descent_kernels.h"
#include "core/synthesis/loss.h"

namespace conescope {
namespace {

// The penalties change slowly and cost more than the model, so their gradient is kept for a round
// of this many steps.
constexpr int kStepsPerRound = 10;
// How far the penalty alone moves the pixels in one step, as a root mean square.
constexpr double kFirstPush = 1e-4;
constexpr double kLargestPush = 3e-3;
constexpr double kMomentum = 0.987;
// With momentum the error lags behind the push, so the push answers to the error that is foreseen
// this many rounds ahead.
constexpr double kForesight = 6;

// One image on its way: projected gradient descent with Nesterov's momentum (Beck and Teboulle,
// 2009) on half the squared error, under a steady force from the penalties. Each pixel's step is
// scaled by the model's local gain, which differs fifty-fold between light and dark.
class Descent {
 public:
  Descent(const ModelSpec& spec, const Image& start)
      : image_(Image(start.max(0).min(1))),
        ahead_(image_),
        gradient_(image_.rows(), image_.columns()),
        stiffness_(gradient_),
        force_(gradient_),
        model_(MakeModel<float>(spec, image_.rows(), image_.columns())) {}

  VisionModel<float>& model() { return *model_; }
  const Plane<float>& image() const { return image_; }
  double error() const { return error_; }

  void Measure(const ResponseLoss<float>& loss) {
    error_ = loss.RelativeError(*model_, image_);
    model_->Stiffness(stiffness_);
  }

  void SetForce(const Image& force) { force_.array() = force.cast<float>(); }

  // Pushes along `direction` harder while the error is under `goal`, and less while it is over.
  void Steer(const Image& direction, double goal) {
    const double foreseen =
        error_ * std::pow((error_ + 1e-12) / (error_before_ + 1e-12), kForesight);
    push_ =
        std::clamp(push_ * std::sqrt(std::clamp(goal / foreseen, 0.5, 1.5)), 1e-12, kLargestPush);
    const double size = std::sqrt(direction.square().mean());
    force_.array() =
        (direction * (size > 0 ? push_ * stiffness_.array().mean() / size : 0)).cast<float>();
  }

  void Relax(float factor) { force_.array() *= factor; }

  void RunRound(const ResponseLoss<float>& loss) {
    const double before = Objective(loss);
    for (int i = 0; i < kStepsPerRound; ++i, ++run_) {
      Planes<float>& response = model_->Forward(ahead_);
      loss.Subtract(response);
      model_->Backward(response, gradient_);
      TakeMomentumStep({gradient_, force_, stiffness_, rate_,
                        static_cast<float>(std::min(kMomentum, run_ / (run_ + 3.0)))},
                       image_, ahead_);
    }
    error_before_ = error_;
    Measure(loss);
    // A round that ends clearly worse than it began had too long a step.
    if (Objective(loss) - before > 0.25 * error_before_ * error_before_ * loss.variation()) {
      rate_ = std::max(0.7F * rate_, 0.02F);
      run_ = 0;
      ahead_ = image_;
    }
  }

 private:
  double Objective(const ResponseLoss<float>& loss) const {
    return error_ * error_ * loss.variation() / 2 +
           (force_.array() * image_.array()).cast<double>().sum();
  }

  Plane<float> image_;
  Plane<float> ahead_;  // Where the gradient is taken.
  Plane<float> gradient_;
  Plane<float> stiffness_;
  Plane<float> force_;
  std::unique_ptr<VisionModel<float>> model_;
  double error_ = 0;
  double error_before_ = 1;  // A round ago.
  double push_ = kFirstPush;
  float rate_ = 0.75;
  int run_ = 0;  // Steps since the momentum was last dropped.
};

Images ImagesOf(const std::vector<Descent>& descents) {
  Images images;
  for (const Descent& descent : descents) images.push_back(descent.image().ToImage());
  return images;
}

}  // namespace

Images NoiseImages(int count, int rows, int columns, uint64_t seed) {
  Images images(count, Image(rows, columns));
  for (int n = 0; n < count; ++n) {
    Random random(seed, "starting noise", n);
    std::generate_n(images[n].data(), images[n].size(), [&] { return random.Uniform(); });
  }
  return images;
}

absl::StatusOr<Metamers> SynthesizeMetamers(const Image& target, const Images& starts,
                                            const MetamerOptions& options,
                                            const Progress& progress) {
  const int count = static_cast<int>(starts.size());
  std::vector<Descent> descents;
  descents.reserve(count);
  for (const Image& start : starts) descents.emplace_back(options.model, start);
  const ResponseLoss<float> loss(descents[0].model(), target);
  for (Descent& descent : descents) descent.Measure(loss);
  // The margin covers single precision, and rounding to 16 bits.
  const double enough = 0.995 * options.tolerance - 2e-6;
  const int pushing_steps = options.penalties.empty() ? 0 : options.steps;
  const auto worst = [&] {
    return std::ranges::max_element(descents, {}, &Descent::error)->error();
  };

  int steps = 0;
  Images gradients;
  // The images with the least penalty, of those that were within the tolerance.
  Images best;
  double best_penalty = std::numeric_limits<double>::infinity();
  for (; steps < pushing_steps; steps += kStepsPerRound) {
    const double done = static_cast<double>(steps) / pushing_steps;
    if (progress && !progress(0.95 * done)) return absl::CancelledError("cancelled");
    Images images = ImagesOf(descents);
    const double penalty = EvaluatePenalties(options.penalties, images, gradients);
    if (!options.weight && worst() <= enough && penalty < best_penalty) {
      best_penalty = penalty;
      best = std::move(images);
    }
    // A loose goal at first lets the images travel far along what the model barely sees.
    const double goal = 0.95 * enough * std::pow(4, std::max(0.0, 1 - done / 0.7));
    ParallelFor(count, options.threads, [&](int n) {
      if (options.weight) {
        descents[n].SetForce(*options.weight * count * loss.size() / 2 * gradients[n]);
      } else {
        descents[n].Steer(gradients[n], goal);
      }
      descents[n].RunRound(loss);
    });
  }
  if (!best.empty()) return Metamers{std::move(best), steps};
  const bool settled = options.weight.has_value() && pushing_steps > 0;
  for (const double first = worst();
       !settled && worst() > enough && steps < pushing_steps + MetamerOptions::kMaxExtraSteps;
       steps += kStepsPerRound) {
    const double done = std::clamp(std::log(first / worst()) / std::log(first / enough), 0.0, 1.0);
    if (progress && !progress(pushing_steps > 0 ? 0.95 + 0.05 * done : done * done))
      return absl::CancelledError("cancelled");
    ParallelFor(count, options.threads, [&](int n) {
      if (descents[n].error() <= enough) return;
      descents[n].Relax(0.85F);
      descents[n].RunRound(loss);
    });
  }
  return Metamers{ImagesOf(descents), steps};
}

}  // namespace conescope
