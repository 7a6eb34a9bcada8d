#ifndef CONESCOPE_CORE_NUMERICS_DECOMPOSITIONS_H_
#define CONESCOPE_CORE_NUMERICS_DECOMPOSITIONS_H_

#include <Eigen/Core>

// Eigen's solvers behind plain functions, since each file that includes them compiles slowly.

namespace conescope {

struct Eigensystem {
  Eigen::VectorXd values;   // Falling.
  Eigen::MatrixXd vectors;  // Orthonormal columns, each with its largest entry positive.
};

Eigensystem DecomposeSymmetric(const Eigen::MatrixXd& matrix);

// The x for which `matrix` x = `right`. `matrix` must be positive definite.
Eigen::MatrixXd SolvePositive(const Eigen::MatrixXd& matrix, const Eigen::MatrixXd& right);

// `vector` at unit length, with its largest entry positive.
Eigen::VectorXd CanonicalDirection(const Eigen::VectorXd& vector);

}  // namespace conescope

#endif  // CONESCOPE_CORE_NUMERICS_DECOMPOSITIONS_H_
