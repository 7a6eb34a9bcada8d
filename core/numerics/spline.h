#ifndef CONESCOPE_CORE_NUMERICS_SPLINE_H_
#define CONESCOPE_CORE_NUMERICS_SPLINE_H_

#include <Eigen/Core>

namespace conescope {

// Natural cubic splines through several curves that share their knots. Beyond the knots they go
// on in straight lines.
class Spline {
 public:
  // `knots` rise, and there are two or more. `values` has a row a knot and a column a curve.
  Spline(Eigen::VectorXd knots, const Eigen::MatrixXd& values);

  // A row for each of `points`, and a column a curve.
  Eigen::MatrixXd operator()(const Eigen::VectorXd& points) const;

  // For evenly spaced knots: the weight of the cubic B-spline on each knot, shaped as `values`.
  Eigen::MatrixXd BSplineCoefficients() const;

 private:
  Eigen::VectorXd knots_;
  Eigen::MatrixXd values_;      // A column a knot.
  Eigen::MatrixXd curvatures_;  // Second derivatives, likewise.
};

// Straight lines through (`knots`, `values`), and the end values beyond them. `knots` never fall.
double InterpolateLinearly(const Eigen::VectorXd& knots, const Eigen::VectorXd& values,
                           double point);

}  // namespace conescope

#endif  // CONESCOPE_CORE_NUMERICS_SPLINE_H_
