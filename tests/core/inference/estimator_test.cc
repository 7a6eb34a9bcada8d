#include "core/inference/estimator.h"

#include <gtest/gtest.h>

#include "core/inference/fisher.h"
#include "tests/core/inference/toy_model.h"

namespace conescope {
namespace {

class ToyTest : public testing::TestWithParam<bool> {};

// The exact posterior is a sum over a fine grid of the latent.
TEST_P(ToyTest, ParticlesMatchTheExactPosterior) {
  const ToyModel model;
  double learnt = 0;
  for (const uint64_t seed : {1, 2, 3}) {
    Estimator estimator(Posterior(model, seed),
                        GetParam() ? Estimator::Protocol(OptimalProtocol()) : Staircase(10));
    Random random(seed, "toy");
    const double truth = ToyModel::Angle(random.Normal());
    const Eigen::ArrayXd latents = Eigen::ArrayXd::LinSpaced(2001, -5, 5);
    const Eigen::ArrayXd angles = latents.unaryExpr(&ToyModel::Angle);
    Eigen::ArrayXd exact = (-latents.square() / 2).exp();
    for (int trial = 0; trial < 40; ++trial) {
      const Design design = estimator.Propose(random).value();
      const StimulusPair pair = design.Pair(model.gamut());
      ASSERT_LT((pair.comparison - design.reference - design.weight * design.distortion).norm(),
                1e-12);
      const auto chance = [&](double angle) {
        return ToyModel::Probability(ToyModel::Seen(angle).dot(pair.comparison - pair.reference));
      };
      const bool correct = random.Uniform() < chance(truth);
      estimator.Update(pair, correct, &design);
      exact *= angles.unaryExpr(
          [&](double angle) { return correct ? chance(angle) : 1 - chance(angle); });
    }
    exact /= exact.sum();
    const Posterior& posterior = estimator.posterior();
    const Eigen::ArrayXf particles = posterior.observers().Field(0);
    // The Kolmogorov distance between the two distributions.
    double below = 0;
    double distance = 0;
    for (int i = 0; i < angles.size(); ++i) {
      below += exact[i];
      if (i % 20 == 0)
        distance = std::max(
            distance,
            std::abs((particles <= angles[i]).select(posterior.weights(), 0).sum() - below));
    }
    EXPECT_LT(distance, 0.1);
    const Eigen::ArrayXd prior = (-latents.square() / 2).exp();
    learnt += (exact * (1e-300 + exact / prior * prior.sum()).log()).sum() / 3;
  }
  EXPECT_GT(learnt, 0.3) << "nats between the posterior and the prior";
}
INSTANTIATE_TEST_SUITE_P(Protocols, ToyTest, testing::Bool());

TEST(Staircase, GoesTwoDownAndOneUpWithinTheGamut) {
  const ToyModel model;
  const Posterior posterior(model, 1);
  Staircase staircase(100);
  const double limit = staircase.Propose(posterior)->weight;
  std::vector<int> steps_down;
  for (const bool correct : {false, true, true, true, true, true, false, true, true, true}) {
    const Design design = staircase.Propose(posterior).value();
    steps_down.push_back(static_cast<int>(std::lround(10 * std::log10(limit / design.weight))));
    staircase.Record(design, correct);
  }
  EXPECT_EQ(steps_down, (std::vector{0, 0, 0, 1, 1, 2, 2, 1, 1, 2}));
}

TEST(Estimator, ProposesNothingRatherThanADesignThatIsNotFinite) {
  const ToyModel model;
  Candidates broken{Batch(kBlock, 1), Eigen::ArrayXf::Zero(kBlock)};
  std::ranges::fill(broken.latents.values(), std::numeric_limits<float>::quiet_NaN());
  Random random(1, "test");
  EXPECT_FALSE(Estimator(Posterior(model, broken), OptimalProtocol()).Propose(random));
  EXPECT_FALSE(Estimator(Posterior(model, broken), Staircase(10)).Propose(random));
}

TEST(Fisher, TheDistortionsBeatRandomDirections) {
  Random random(5, "test");
  const auto normals = [&](int rows, int columns) -> Eigen::MatrixXd {
    return Eigen::MatrixXd::NullaryExpr(rows, columns, [&] { return random.Normal(); });
  };
  const auto gram = [](const Eigen::MatrixXd& m) -> Eigen::MatrixXd {
    return m.transpose().lazyProduct(m);
  };
  const Eigen::MatrixXd mean = gram(normals(9, 4));
  const Eigen::MatrixXd modal = gram(normals(6, 4));
  const auto ratio = [&](const Eigen::VectorXd& u) {
    return u.dot(mean.lazyProduct(u)) / u.dot(modal.lazyProduct(u));
  };
  const double best = ratio(MaximizeSensitivityRatio(modal, mean));
  const Eigen::MatrixXd blind_to_last_two = Eigen::MatrixXd::Identity(2, 4);
  const Eigen::VectorXd hidden = BestHiddenDistortion(blind_to_last_two, mean).value();
  EXPECT_LT(hidden.head(2).norm(), 1e-12);
  for (int i = 0; i < 500; ++i) {
    Eigen::VectorXd u = normals(4, 1);
    EXPECT_LE(ratio(u), best);
    u.head(2).setZero();
    EXPECT_LE(u.dot(mean.lazyProduct(u)) / u.squaredNorm(),
              hidden.dot(mean.lazyProduct(hidden)) + 1e-12);
  }
  EXPECT_FALSE(BestHiddenDistortion(normals(4, 4), mean).ok());
}

TEST(GainOfAnswer, IsTheExpectedFallInVarianceWithTheRightSlopes) {
  Batch observers(16, 1);
  Random(6, "test").FillNormal(observers.values());
  const Eigen::ArrayXf f = observers.Field(0);
  const Eigen::ArrayXf weights = Eigen::ArrayXf::Constant(16, 1.0F / 16);
  const Eigen::ArrayXf p = 0.6F + 0.3F * f.tanh();
  const auto variance = [&](const Eigen::ArrayXf& w) {
    return (w * f.square()).sum() / w.sum() - std::pow((w * f).sum() / w.sum(), 2);
  };
  const ExpectedGain gain = GainOfAnswer(observers, {0, 1}, weights, p, 0.7);
  EXPECT_NEAR(GainOfAnswer(observers, {0, 1}, weights, p, 1).value,
              variance(weights) - p.mean() * variance(p) - (1 - p.mean()) * variance(1 - p), 1e-5);
  for (int i = 0; i < 16; ++i) {
    const auto at = [&](float step) {
      return std::log(GainOfAnswer(observers, {0, 1}, weights,
                                   p + step * Eigen::VectorXf::Unit(16, i).array(), 0.7)
                          .value);
    };
    EXPECT_NEAR(gain.log_slopes[i], (at(0.01F) - at(-0.01F)) / 0.02, 2e-3);
  }
}

}  // namespace
}  // namespace conescope
