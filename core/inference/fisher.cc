#include "core/inference/fisher.h"

#include "core/numerics/batch_kernels.h"
#include "core/numerics/decompositions.h"

namespace conescope {

Eigen::MatrixXd MeanFisher(const Batch& jacobians, int channels, const Eigen::ArrayXf& weights) {
  // Sums about the mean keep, in single precision, the small differences between observers.
  Eigen::MatrixXd fisher = Eigen::MatrixXd::Zero(channels, channels);
  for (int first = 0; first < jacobians.fields(); first += channels) {
    const Eigen::VectorXd mean = WeightedSum(jacobians, {first, channels}, weights);
    fisher += WeightedScatter(jacobians, {first, channels}, weights, mean);
    fisher.noalias() += mean * mean.transpose();
  }
  return fisher;
}

Eigen::VectorXd MaximizeSensitivityRatio(const Eigen::MatrixXd& modal_fisher,
                                         const Eigen::MatrixXd& mean_fisher) {
  const Eigensystem modal = DecomposeSymmetric(modal_fisher);
  const Eigen::MatrixXd whiten = modal.vectors * modal.values.array().rsqrt().matrix().asDiagonal();
  const Eigensystem ratio = DecomposeSymmetric(whiten.transpose() * mean_fisher * whiten);
  return CanonicalDirection(whiten * ratio.vectors.col(0));
}

absl::StatusOr<Eigen::VectorXd> BestHiddenDistortion(const Eigen::MatrixXd& modal_jacobian,
                                                     const Eigen::MatrixXd& mean_fisher) {
  constexpr double kNegligible = 1e-12;
  const Eigensystem modal = DecomposeSymmetric(modal_jacobian.transpose() * modal_jacobian);
  const auto hidden = (modal.values.array() <= kNegligible * modal.values[0]).count();
  if (hidden > 0) {
    const Eigen::MatrixXd basis = modal.vectors.rightCols(hidden);
    const Eigensystem seen = DecomposeSymmetric(basis.transpose() * mean_fisher * basis);
    if (seen.values[0] > kNegligible * mean_fisher.trace()) {
      return CanonicalDirection(basis * seen.vectors.col(0));
    }
  }
  return absl::FailedPreconditionError("the modal observer sees all that the others see");
}

}  // namespace conescope
