#include "core/numerics/decompositions.h"

#include <Eigen/Cholesky>
#include <Eigen/Eigenvalues>

namespace conescope {

Eigensystem DecomposeSymmetric(const Eigen::MatrixXd& matrix) {
  const Eigen::SelfAdjointEigenSolver<Eigen::MatrixXd> solver(matrix);
  Eigensystem system{solver.eigenvalues().reverse(), solver.eigenvectors().rowwise().reverse()};
  for (auto column : system.vectors.colwise()) column = CanonicalDirection(column);
  return system;
}

Eigen::MatrixXd SolvePositive(const Eigen::MatrixXd& matrix, const Eigen::MatrixXd& right) {
  return matrix.ldlt().solve(right);
}

Eigen::VectorXd CanonicalDirection(const Eigen::VectorXd& vector) {
  Eigen::Index largest = 0;
  vector.cwiseAbs().maxCoeff(&largest);
  return (vector[largest] < 0 ? -1 : 1) * vector.normalized();
}

}  // namespace conescope
