#include <gtest/gtest.h>

#include "core/simulation/summary.h"
#include "tests/support/color.h"

namespace conescope {
namespace {

Outcome OutcomeOf(Condition condition, int trials, const Cohort& cohort) {
  condition.settings.trial_count = trials;
  condition.checkpoints = {trials};
  return {condition, test::Must(Simulate(condition, cohort))};
}

TEST(Cohort, ScoresDoNotDependOnThreadsOrShards) {
  const auto whole = OutcomeOf(test::World(true), 10, {.observers = 4, .threads = 2}).scores;
  const auto shard =
      OutcomeOf(test::World(true), 10, {.observers = 4, .shard = 1, .shards = 2, .threads = 1})
          .scores;
  ASSERT_EQ(shard.size(), 2);
  EXPECT_EQ(shard[1].observer, 3);
  EXPECT_EQ(shard[1].distance, whole[3].distance);
  EXPECT_NE(shard[0].distance, whole[3].distance);
}

TEST(Statistical, SixtyOptimalTrialsDoWhatThreeHundredOfThePapersDoAndAreHonest) {
  const Cohort cohort{.seed = 21, .observers = 30, .score_bands = true};
  const Outcome optimal = OutcomeOf(test::World(false), 60, cohort);
  const Outcome paper = OutcomeOf(PaperExperiment(2, test::World(false))[0], 300, cohort);
  EXPECT_LT(optimal.Quantile(Outcome::Error, 60), paper.Quantile(Outcome::Error, 300));
  EXPECT_NEAR(optimal.Mean(&Score::band_coverage, 60), 0.9, 0.07);
  EXPECT_NEAR(optimal.Mean([](const Score& s) { return std::pow(s.distance / s.spread, 2); }, 60),
              1, 0.45);
}

TEST(Statistical, ColourDeficiencyIsFlaggedAndNormalVisionIsNot) {
  for (int kind = 0; kind <= static_cast<int>(Deficiency::kTritanopia); ++kind) {
    Condition condition = test::World(true);
    condition.deficiency = static_cast<Deficiency>(kind);
    const double flagged =
        OutcomeOf(condition, 200, {.seed = 22, .observers = 4}).Mean(&Score::misfit, 200);
    EXPECT_NEAR(flagged, kind == 0 ? 0 : 1, 0.26) << kind;
  }
}

TEST(Outcome, InterpolatesTheTrialsNeeded) {
  Outcome outcome{test::World(false),
                  {{.trials = 10, .distance = 0.4}, {.trials = 30, .distance = 0.1}}};
  outcome.condition.checkpoints = {10, 30};
  EXPECT_NEAR(outcome.TrialsToReach(0.2).value(), 20, 1e-9);
  EXPECT_FALSE(outcome.TrialsToReach(0.05));
}

}  // namespace
}  // namespace conescope
