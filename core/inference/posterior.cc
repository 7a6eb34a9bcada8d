#include "core/inference/posterior.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "core/numerics/decompositions.h"
#include "core/numerics/statistics.h"

namespace conescope {
namespace {

// Likelihoods of one answer for one observer that Rejuvenate() may work out after each answer.
// With half this budget, intervals in the lab world grow too narrow after a few hundred answers.
constexpr double kBudgetPerAnswer = 72000;
// Proposals are wider than the particles, or the tails that resampling loses would not come back.
constexpr double kProposalWidening = 1.2;
constexpr int kParticles = 1024;
// What preparing an observer costs, in those units.
constexpr int kPreparationCost = 40;
constexpr double kTargetAcceptance = 0.3;
// Weights below exp of this are 0, which keeps slow subnormal numbers out of the sums.
constexpr float kLeastLogWeight = -40;

Eigen::ArrayXf LogPrior(const Batch& latents) {
  return -0.5F *
         SquaredDistances(latents, {0, latents.fields()}, Eigen::VectorXd::Zero(latents.fields()));
}

}  // namespace

Posterior::Posterior(const ObserverModel& model, uint64_t seed)
    : model_(&model),
      particles_(true),
      seed_(seed),
      pairs_(model.gamut().channels),
      latents_(kParticles, model.latent_count()),
      log_likelihoods_(Eigen::ArrayXf::Zero(kParticles)),
      log_weights_(Eigen::ArrayXf::Zero(kParticles)) {
  Random(seed, "prior").FillNormal(latents_.values());
  observers_ = model.Prepare(latents_);
  Normalize();
}

Posterior::Posterior(const ObserverModel& model, const Candidates& finite_set)
    : model_(&model),
      particles_(false),
      pairs_(model.gamut().channels),
      latents_(finite_set.latents),
      observers_(model.Prepare(latents_)),
      log_likelihoods_(Eigen::ArrayXf::Zero(latents_.padded_size())),
      log_weights_(Eigen::ArrayXf::Constant(latents_.padded_size(),
                                            -std::numeric_limits<float>::infinity())) {
  log_weights_.head(latents_.size()) = finite_set.log_prior;
  Normalize();
}

double Posterior::Predict(const StimulusPair& pair) const {
  return WeightedSum(model_->ProbabilityCorrect(observers_, PairList(pair)), {0, 1}, weights_)[0];
}

double Posterior::Update(const StimulusPair& pair, bool correct) {
  const Batch probabilities = model_->ProbabilityCorrect(observers_, PairList(pair));
  const double predicted = WeightedSum(probabilities, {0, 1}, weights_)[0];
  pairs_.Add(pair);
  outcomes_.push_back(static_cast<char>(correct));
  const Eigen::ArrayXf change = BernoulliLogLikelihood(probabilities, {&outcomes_.back(), 1});
  log_likelihoods_ += change;
  log_weights_ += change;
  Normalize();
  if (particles_) {
    Random random(seed_, "posterior", answers());
    const double effective_size = 1 / weights_.square().sum();
    if (effective_size < 0.6 * kParticles) ResampleParticles(random);
    Rejuvenate(random);
  }
  return predicted;
}

Batch Posterior::ModalObserver() const {
  int best = 0;
  const float best_density =
      (particles_ ? (log_likelihoods_ + LogPrior(latents_)).eval() : log_weights_).maxCoeff(&best);
  if (particles_) {
    Batch mean(1, latents_.fields());
    mean.SetMember(0, WeightedSum(latents_, {0, latents_.fields()}, weights_));
    Batch observer = model_->Prepare(mean);
    if (LogLikelihood(observer)[0] + LogPrior(mean)[0] > best_density) return observer;
  }
  return observers_.Select({&best, 1});
}

double Posterior::Spread(FieldRange fields) const {
  const Eigen::VectorXd mean = WeightedSum(observers_, fields, weights_);
  return std::sqrt((weights_ * SquaredDistances(observers_, fields, mean)).sum());
}

Eigen::ArrayXf Posterior::LogLikelihood(const Batch& observers) const {
  return BernoulliLogLikelihood(model_->ProbabilityCorrect(observers, pairs_), outcomes_);
}

void Posterior::Normalize() {
  log_weights_ -= log_weights_.maxCoeff();
  weights_ = log_weights_.max(kLeastLogWeight).exp();
  weights_ = (log_weights_ > kLeastLogWeight).select(weights_ / weights_.sum(), 0);
}

void Posterior::ResampleParticles(Random& random) {
  const std::vector<int> chosen = Resample(weights_, kParticles, random.Uniform());
  latents_ = latents_.Select(chosen);
  observers_ = observers_.Select(chosen);
  log_likelihoods_ = log_likelihoods_(chosen).eval();
  log_weights_.setZero();
  Normalize();
  next_fit_ = answers();
}

Posterior::Gaussian Posterior::FitHalf(int half) const {
  const int size = kParticles / 2;
  const FieldRange all{0, latents_.fields()};
  Eigen::ArrayXf weights = Eigen::ArrayXf::Zero(kParticles);
  weights.segment(half * size, size) = weights_.segment(half * size, size) + 1e-9F;
  weights /= weights.sum();
  const Eigen::VectorXd mean = WeightedSum(latents_, all, weights);
  Eigensystem system = DecomposeSymmetric(WeightedScatter(latents_, all, weights, mean));
  // Directions that the answers have not touched have variance 1, which sampling error smears
  // down to the Marchenko-Pastur edge. Restoring them raises the acceptance rate.
  const double edge = std::pow(1 - std::sqrt(2.0 * all.count * weights.square().sum()), 2);
  const Eigen::VectorXd sds = system.values.unaryExpr([&](double variance) {
    return variance > std::max(edge, 0.5) && variance < 1.5
               ? 1
               : kProposalWidening * std::sqrt(std::max(variance, 1e-8));
  });
  return {mean.cast<float>(), (system.vectors * sds.asDiagonal()).cast<float>(),
          (sds.cwiseInverse().asDiagonal() * system.vectors.transpose()).cast<float>()};
}

void Posterior::Rejuvenate(Random& random) {
  if (answers() >= next_fit_) {
    halves_ = {FitHalf(0), FitHalf(1)};
    next_fit_ = answers() + 2 + answers() / 16;
  }
  const int cost = kBlock * (answers() + kPreparationCost);
  for (budget_ += kBudgetPerAnswer; budget_ >= cost; budget_ -= cost) {
    const double acceptance = static_cast<double>(MoveBlock(next_block_, random)) / kBlock;
    step_ = std::clamp(step_ * std::exp(0.1 * (acceptance - kTargetAcceptance)), 0.02, 1.0);
    next_block_ = (next_block_ + 1) % latents_.blocks();
  }
}

// A preconditioned Crank-Nicolson step (Cotter et al., 2013) about the Gaussian that fits the other
// half of the particles. A Gaussian fitted to the particle that it moves would bias the posterior
// toward being too narrow. Returns how many moved.
int Posterior::MoveBlock(int block, Random& random) {
  const Gaussian& gaussian = halves_[block < latents_.blocks() / 2 ? 1 : 0];
  const int count = latents_.fields();
  using Block = Eigen::Map<Eigen::Array<float, kBlock, Eigen::Dynamic>>;
  const auto view = [&](Batch& batch, int i) { return Block(batch.block(i)->at, kBlock, count); };
  const auto half_norms = [](const Block& values) -> Eigen::Array<float, kBlock, 1> {
    return 0.5F * values.square().rowwise().sum();
  };
  Batch proposal(kBlock, count);
  Batch white(kBlock, count);
  const auto mean = gaussian.mean.transpose().array();

  view(proposal, 0) = view(latents_, block).rowwise() - mean;
  MultiplyBlock(gaussian.whiten, proposal.block(0), white.block(0));
  Eigen::Array<float, kBlock, 1> log_ratio = half_norms(view(latents_, block)) -
                                             half_norms(view(white, 0)) -
                                             log_likelihoods_.segment<kBlock>(block * kBlock);
  random.FillNormal(proposal.values());
  const auto step = static_cast<float>(step_);
  view(white, 0) = std::sqrt(1 - step * step) * view(white, 0) + step * view(proposal, 0);
  MultiplyBlock(gaussian.color, white.block(0), proposal.block(0));
  view(proposal, 0).rowwise() += mean;

  const Batch observers = model_->Prepare(proposal);
  const Eigen::ArrayXf log_likelihoods = LogLikelihood(observers);
  log_ratio += log_likelihoods - half_norms(view(proposal, 0)) + half_norms(view(white, 0));
  int moved = 0;
  for (int lane = 0; lane < kBlock; ++lane) {
    if (!(random.Uniform() < std::exp(log_ratio[lane]))) continue;
    const int member = block * kBlock + lane;
    latents_.CopyMember(member, proposal, lane);
    observers_.CopyMember(member, observers, lane);
    log_likelihoods_[member] = log_likelihoods[lane];
    ++moved;
  }
  return moved;
}

}  // namespace conescope
