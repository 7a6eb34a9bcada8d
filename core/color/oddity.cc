#include "core/color/oddity.h"

#include <Eigen/Cholesky>

namespace conescope {

OddityTask::OddityTask(const Response& reference, const Response& comparison) {
  const Eigen::LLT<Eigen::Matrix3d> pooled((2 * reference.covariance + comparison.covariance) / 3);
  const auto factor = [&](const Eigen::Matrix3d& covariance) {
    Eigen::Matrix3d lower = covariance.llt().matrixL();
    for (auto column : lower.colwise()) pooled.matrixL().solveInPlace(column);
    return lower;
  };
  difference_ = pooled.matrixL().solve(comparison.mean - reference.mean);
  reference_factor_ = factor(reference.covariance);
  comparison_factor_ = factor(comparison.covariance);
}

int OddityTask::Judge(const float* normals) const {
  const auto noise = [&](int i) -> Eigen::Vector3d {
    return Eigen::Vector3f(normals + 3 * i).cast<double>();
  };
  const Eigen::Vector3d comparison = difference_ + comparison_factor_ * noise(0);
  const Eigen::Vector3d first = reference_factor_ * noise(1);
  const Eigen::Vector3d second = reference_factor_ * noise(2);
  // Entry i is the distance between the two responses other than i.
  const Eigen::Vector3d distances((first - second).squaredNorm(),
                                  (comparison - second).squaredNorm(),
                                  (comparison - first).squaredNorm());
  int odd = 0;
  distances.minCoeff(&odd);
  return odd;
}

int OddityTask::Draw(Random& random) const {
  std::array<float, 9> normals{};
  for (float& normal : normals) normal = static_cast<float>(random.Normal());
  return Judge(normals.data());
}

double OddityTask::MonteCarloProbabilityCorrect(int draws, Random& random) const {
  constexpr int kDrawsAtOnce = 128;
  std::array<float, 9 * kDrawsAtOnce> normals{};
  int right = 0;
  for (int i = 0; i < draws; ++i) {
    if (i % kDrawsAtOnce == 0) random.FillNormal(normals);
    right += static_cast<int>(Judge(&normals[9 * (i % kDrawsAtOnce)]) == 0);
  }
  return static_cast<double>(right) / draws;
}

}  // namespace conescope
