#include "core/inference/staircase.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "core/inference/fisher.h"
#include "core/numerics/statistics.h"

namespace conescope {
namespace {

// Eq. 12, with the noise at the centre of the gamut or with unit noise. Eq. 2 where the modal
// observer has no null space.
Eigen::VectorXd PaperDistortion(const Posterior& posterior, const Batch& modal, bool whitened) {
  const ObserverModel& model = posterior.model();
  const Gamut gamut = model.gamut();
  const int channels = gamut.channels;
  const Eigen::VectorXd centre =
      Eigen::VectorXd::Constant(channels, (gamut.lower + gamut.upper) / 2);
  const Eigen::MatrixXd mean_fisher = MeanFisher(
      model.Jacobians(posterior.observers(), centre, whitened), channels, posterior.weights());
  const Eigen::VectorXd rows = model.Jacobians(modal, centre, whitened).Member(0);
  const Eigen::MatrixXd jacobian = rows.reshaped(channels, rows.size() / channels).transpose();
  if (const auto hidden = BestHiddenDistortion(jacobian, mean_fisher); hidden.ok()) return *hidden;
  Eigen::MatrixXd modal_fisher = jacobian.transpose() * jacobian;
  modal_fisher.diagonal().array() += 1e-9 * modal_fisher.trace();  // For dead channels.
  return MaximizeSensitivityRatio(modal_fisher, mean_fisher);
}

// The uniform, sign-based and scaled references of section 6.3, each at its largest weight.
void AddReferences(const Eigen::VectorXd& distortion, const Gamut& gamut,
                   std::vector<Design>& designs) {
  const Eigen::ArrayXd falls = (distortion.array() < 0).cast<double>();
  const Eigen::ArrayXd share = distortion.array().abs() / distortion.cwiseAbs().maxCoeff();
  for (const Eigen::ArrayXd& fraction :
       {Eigen::ArrayXd::Constant(gamut.channels, 0.5).eval(), falls, (falls * share).eval()}) {
    const Eigen::ArrayXd reference = gamut.lower + (gamut.upper - gamut.lower) * fraction;
    Design design{reference.min(gamut.upper), distortion};
    design.weight = design.LargestWeight(gamut);
    designs.push_back(design);
  }
}

// The candidate that best separates the observers: the D of section 6.3.
std::optional<Design> DesignBlock(const Posterior& posterior) {
  const Gamut gamut = posterior.model().gamut();
  const Batch modal = posterior.ModalObserver();
  std::vector<Design> designs;
  for (const bool whitened : {true, false}) {
    const Eigen::VectorXd distortion = PaperDistortion(posterior, modal, whitened);
    if (!distortion.allFinite()) continue;
    AddReferences(distortion, gamut, designs);
    AddReferences(-distortion, gamut, designs);
  }
  PairList pairs(gamut.channels);
  for (const Design& design : designs) pairs.Add(design.Pair(gamut));
  const Batch probabilities = posterior.model().ProbabilityCorrect(posterior.observers(), pairs);
  std::optional<Design> best;
  double best_separation = -1;
  for (int i = 0; i < pairs.size(); ++i) {
    const double separation = MeanAbsoluteDifference(probabilities.Field(i), posterior.weights());
    if (separation > best_separation && designs[i].weight > 0) {
      best_separation = separation;
      best = designs[i];
    }
  }
  return best;
}

}  // namespace

std::optional<Design> Staircase::Propose(const Posterior& posterior) const {
  if (done_in_block_ % block_length_ == 0) return DesignBlock(posterior);
  Design design = next_;
  const double largest = design.LargestWeight(posterior.model().gamut());
  // The floor keeps the weight above 0 in a long run of right answers.
  design.weight = std::clamp(design.weight, 1e-6 * largest, largest);
  return design;
}

void Staircase::Record(const Design& design, bool correct) {
  // A block also begins where the design changes, since voided trials are left out of a replay.
  if (done_in_block_ % block_length_ == 0 || design.distortion != next_.distortion) {
    done_in_block_ = 0;
    one_right_ = false;
  }
  ++done_in_block_;
  const double step = std::pow(10.0, 0.1);
  next_ = design;
  if (!correct) next_.weight *= step;
  if (correct && one_right_) next_.weight /= step;
  one_right_ = correct && !one_right_;
}

}  // namespace conescope
