#include "core/numerics/box_quadratic.h"

#include <cmath>

namespace conescope {

BoxQuadratic::BoxQuadratic(const Eigen::MatrixXd& hessian)
    : hessian_(hessian), tableau_(hessian), free_(hessian.rows(), false) {}

// The symmetric sweep leaves minus the inverse in the block of the free variables.
void BoxQuadratic::SetFree(int variable, bool free) {
  if (free_[variable] == free) return;
  free_[variable] = free;
  const double pivot = tableau_(variable, variable);
  const Eigen::VectorXd column = tableau_.col(variable);
  const Eigen::VectorXd scaled = column / pivot;
  tableau_.noalias() -= column * scaled.transpose();
  tableau_.col(variable) = free ? scaled : -scaled;
  tableau_.row(variable) = tableau_.col(variable).transpose().eval();
  tableau_(variable, variable) = -1 / pivot;
}

Eigen::VectorXd BoxQuadratic::Minimize(const Eigen::VectorXd& g, const Eigen::VectorXd& lower,
                                       const Eigen::VectorXd& upper, const Eigen::VectorXd& start) {
  const int n = static_cast<int>(g.size());
  Eigen::VectorXd x = start.cwiseMax(lower).cwiseMin(upper);
  for (int i = 0; i < n; ++i) SetFree(i, x[i] > lower[i] && x[i] < upper[i]);
  Eigen::VectorXd downhill = g - hessian_ * x;
  Eigen::VectorXd change(n);
  const double tolerance = 1e-10 * (g.cwiseAbs().maxCoeff() + downhill.cwiseAbs().maxCoeff());
  for (int iteration = 0; iteration < 10 * n; ++iteration) {
    // On the free variables, Newton's step; on the others, what it adds to `downhill`.
    change.setZero();
    for (int i = 0; i < n; ++i) {
      if (free_[i]) change -= downhill[i] * tableau_.col(i);
    }
    double length = 1;
    int blocking = -1;
    for (int i = 0; i < n; ++i) {
      if (!free_[i] || change[i] == 0) continue;
      const double room = ((change[i] > 0 ? upper[i] : lower[i]) - x[i]) / change[i];
      if (room < length) {
        length = room;
        blocking = i;
      }
    }
    for (int i = 0; i < n; ++i) {
      if (free_[i]) {
        x[i] += length * change[i];
        downhill[i] *= 1 - length;
      } else {
        downhill[i] += length * change[i];
      }
    }
    if (blocking >= 0) {
      x[blocking] = change[blocking] > 0 ? upper[blocking] : lower[blocking];
      SetFree(blocking, false);
      continue;
    }
    int released = -1;
    double largest_gain = 0;
    for (int i = 0; i < n; ++i) {
      const bool pulled_inside =
          downhill[i] > tolerance ? x[i] < upper[i] : downhill[i] < -tolerance && x[i] > lower[i];
      if (free_[i] || !pulled_inside) continue;
      const double gain = downhill[i] * downhill[i] / tableau_(i, i);
      if (gain > largest_gain) {
        largest_gain = gain;
        released = i;
      }
    }
    if (released < 0) break;
    SetFree(released, true);
  }
  return x.cwiseMax(lower).cwiseMin(upper);
}

}  // namespace conescope
