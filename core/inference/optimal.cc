#include "core/inference/optimal.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "core/inference/fisher.h"
#include "core/numerics/batch_kernels.h"
#include "core/numerics/box_quadratic.h"
#include "core/numerics/statistics.h"

namespace conescope {
namespace {

constexpr int kSampleSize = 128;
constexpr int kRecentStarts = 3;
constexpr int kFreshStarts = 21;
// While the posterior is broad the gain has many summits, so the search is twice as wide and long.
constexpr int kEarlyAnswers = 50;
// An unforeseeable answer also teaches what later trials build on, which one step ahead cannot see.
constexpr double kGainExponent = 0.7;
// The search goes in rounds: the best `climbers` take `steps` more steps each.
struct Round {
  int climbers;
  int steps;
};
constexpr std::array<Round, 2> kRounds = {{{7, 2}, {2, 8}}};
// For a rate of 1, the most that a step moves the place in any channel.
constexpr double kPlaceStep = 0.1;

// A pair of stimuli in coordinates whose limits are a box: their difference, and where their
// midpoint lies, from -1 to 1, in the room that the difference leaves in each channel.
struct Climber {
  Eigen::VectorXd difference;
  Eigen::VectorXd place;
  double gain = 0;
  Eigen::VectorXd difference_slope;  // Of the log of the gain.
  Eigen::VectorXd place_slope;
  double rate = 8;
};

class Search {
 public:
  Search(const Posterior& posterior, Random& random)
      : model_(posterior.model()),
        gamut_(model_.gamut()),
        range_(gamut_.upper - gamut_.lower),
        middle_((gamut_.lower + gamut_.upper) / 2),
        limit_(Eigen::VectorXd::Constant(gamut_.channels, range_)),
        sample_(posterior.observers().Select(
            Resample(posterior.weights(), kSampleSize, random.Uniform()))),
        weights_(Eigen::ArrayXf::Constant(kSampleSize, 1.0F / kSampleSize)),
        jacobians_(model_.Jacobians(sample_, Eigen::VectorXd::Constant(gamut_.channels, middle_),
                                    /*whitened=*/true)),
        metric_(Regularized(MeanFisher(jacobians_, gamut_.channels, weights_))),
        solver_(metric_) {}

  StimulusPair PairOf(const Climber& climber) const {
    const Eigen::ArrayXd midpoint = middle_ + climber.place.array() * Room(climber.difference);
    const auto at = [&](double side) -> Eigen::VectorXd {
      return (midpoint + side * climber.difference.array()).max(gamut_.lower).min(gamut_.upper);
    };
    return {at(-0.5), at(0.5)};
  }

  Climber StartFrom(const Design& design) const {
    const Eigen::VectorXd difference =
        (design.weight * design.distortion).cwiseMax(-range_).cwiseMin(range_);
    const Eigen::ArrayXd offset = (design.reference + difference / 2).array() - middle_;
    return Evaluated({difference, (offset / Room(difference).max(1e-9)).max(-1).min(1)});
  }

  // The difference whose response along a random axis best follows a random part of the target,
  // about a level near threshold. An exact metamer of the mean observer would be a poor start,
  // since it cannot tell "more" from "less".
  Climber StartAtRandom(const Eigen::VectorXd& place, Random& random) {
    const FieldRange target = model_.target_fields();
    const Eigen::VectorXd mean = WeightedSum(sample_, target, weights_);
    Eigen::VectorXd part =
        sample_.Member(random.Below(kSampleSize)).segment(target.first, target.count) - mean;
    Eigen::ArrayXf score = Project(sample_, target, part);
    score -= score.mean();
    score /= std::sqrt(score.square().mean()) + 1e-20F;
    const auto contrast = static_cast<float>(3 * std::pow(5, random.Uniform()));
    const Eigen::VectorXd rows =
        WeightedSum(jacobians_, {0, jacobians_.fields()}, weights_ * (2 + contrast * score));
    const int response_size = jacobians_.fields() / gamut_.channels;
    const Eigen::VectorXd axis =
        Eigen::VectorXd::NullaryExpr(response_size, [&] { return random.Normal(); })
            .eval()
            .normalized();
    const Eigen::VectorXd pull = rows.reshaped(gamut_.channels, response_size) * axis;
    return Evaluated({solver_.Minimize(pull, -limit_, limit_, 0 * limit_), place});
  }

  // The difference takes a natural-gradient step within the gamut. The place matters only through
  // the noise, which varies slowly, so it takes a plain one.
  void Step(Climber& climber) {
    const Eigen::VectorXd pull =
        metric_ * climber.difference + climber.rate * climber.difference_slope;
    const double steepest = climber.place_slope.cwiseAbs().maxCoeff() + 1e-12;
    Climber next =
        Evaluated({solver_.Minimize(pull, -limit_, limit_, climber.difference),
                   (climber.place + kPlaceStep * climber.rate / steepest * climber.place_slope)
                       .cwiseMax(-1)
                       .cwiseMin(1)});
    if (next.gain > climber.gain) {
      next.rate = 1.4 * climber.rate;
      climber = std::move(next);
    } else {
      climber.rate *= 0.35;
    }
  }

 private:
  // Dead and duplicate channels would leave the Fisher information singular.
  Eigen::MatrixXd Regularized(Eigen::MatrixXd fisher) const {
    fisher.diagonal().array() += 0.01 / (range_ * range_) + 1e-9 * fisher.trace();
    return fisher;
  }

  Eigen::ArrayXd Room(const Eigen::VectorXd& difference) const {
    return (range_ - difference.array().abs()) / 2;
  }

  Climber Evaluated(Climber climber) const {
    const int channels = gamut_.channels;
    const Batch linear = model_.Linearize(sample_, PairList(PairOf(climber)));
    const ExpectedGain gain =
        GainOfAnswer(sample_, model_.target_fields(), weights_, linear.Field(0), kGainExponent);
    const Eigen::VectorXd slopes = WeightedSum(linear, {1, 2 * channels}, gain.log_slopes);
    const Eigen::ArrayXd both = slopes.head(channels);
    const bool usable = slopes.allFinite() && std::isfinite(gain.value);
    climber.gain = usable ? gain.value : 0;
    climber.difference_slope =
        slopes.tail(channels).array() -
        both * (1 + climber.place.array() * climber.difference.array().sign()) / 2;
    climber.place_slope = both * Room(climber.difference);
    if (!usable) climber.difference_slope = climber.place_slope = 0 * limit_;
    return climber;
  }

  const ObserverModel& model_;
  const Gamut gamut_;
  const double range_;
  const double middle_;
  const Eigen::VectorXd limit_;
  const Batch sample_;
  const Eigen::ArrayXf weights_;
  const Batch jacobians_;
  const Eigen::MatrixXd metric_;
  BoxQuadratic solver_;
};

}  // namespace

ExpectedGain GainOfAnswer(const Batch& observers, FieldRange target, const Eigen::ArrayXf& weights,
                          const Eigen::ArrayXf& probabilities, double exponent) {
  const float mean = (weights * probabilities).sum();
  const Eigen::VectorXd covariance =
      WeightedSum(observers, target, weights * (probabilities - mean));
  const double variance = std::max<double>(mean * (1 - mean), kLeastProbability);
  const double explained = covariance.squaredNorm() + 1e-30;
  Eigen::ArrayXf along = Project(observers, target, 2 / explained * covariance);
  along -= (weights * along).sum() + static_cast<float>(exponent * (1 - 2 * mean) / variance);
  return {explained / std::pow(variance, exponent), weights * along};
}

std::optional<Design> OptimalProtocol::Propose(const Posterior& posterior, Random& random) const {
  const ObserverModel& model = posterior.model();
  Search search(posterior, random);
  std::vector<Climber> climbers;
  const int effort = posterior.answers() < kEarlyAnswers ? 2 : 1;
  const int starts = kRecentStarts + effort * kFreshStarts;
  climbers.reserve(starts);
  for (const Design& design : recent_) climbers.push_back(search.StartFrom(design));
  while (std::ssize(climbers) < starts) {
    // Where the noise is least changes little from trial to trial.
    const Eigen::VectorXd place =
        recent_.empty() ? Eigen::VectorXd::Zero(model.gamut().channels)
                        : climbers[random.Below(static_cast<int>(recent_.size()))].place;
    climbers.push_back(search.StartAtRandom(place, random));
  }
  for (const Round& round : kRounds) {
    std::ranges::stable_sort(climbers, std::greater(), &Climber::gain);
    climbers.resize(effort * round.climbers);
    for (Climber& climber : climbers) {
      for (int step = 0; step < effort * round.steps; ++step) search.Step(climber);
    }
  }

  std::optional<Design> best;
  double best_gain = 0;
  for (const Climber& climber : climbers) {
    const StimulusPair pair = search.PairOf(climber);
    const Design design = Design::Between(pair);
    if (!pair.reference.allFinite() || !(design.weight > 0)) continue;
    const Batch probabilities = model.ProbabilityCorrect(posterior.observers(), PairList(pair));
    const double gain = GainOfAnswer(posterior.observers(), model.target_fields(),
                                     posterior.weights(), probabilities.Field(0), kGainExponent)
                            .value;
    if (gain > best_gain) {
      best_gain = gain;
      best = design;
    }
  }
  return best;
}

void OptimalProtocol::Record(const Design& design, bool /*correct*/) {
  if (std::ssize(recent_) == kRecentStarts) recent_.erase(recent_.begin());
  recent_.push_back(design);
}

}  // namespace conescope
