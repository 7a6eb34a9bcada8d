#include "core/numerics/spline.h"

#include <algorithm>
#include <utility>

namespace conescope {
namespace {

// The index of the knot that begins the interval of `point`, or the nearest interval.
int IntervalOf(const Eigen::VectorXd& knots, double point) {
  return static_cast<int>(std::upper_bound(knots.begin() + 1, knots.end() - 1, point) -
                          knots.begin() - 1);
}

}  // namespace

Spline::Spline(Eigen::VectorXd knots, const Eigen::MatrixXd& values)
    : knots_(std::move(knots)),
      values_(values.transpose()),
      curvatures_(Eigen::MatrixXd::Zero(values.cols(), values.rows())) {
  const int n = static_cast<int>(knots_.size());
  Eigen::VectorXd upper = Eigen::VectorXd::Zero(n);
  for (int i = 1; i < n - 1; ++i) {
    const double before = knots_[i] - knots_[i - 1];
    const double after = knots_[i + 1] - knots_[i];
    const double diagonal = 2 * (before + after) - before * upper[i - 1];
    upper[i] = after / diagonal;
    curvatures_.col(i) =
        (6 / after * (values_.col(i + 1) - values_.col(i)) -
         6 / before * (values_.col(i) - values_.col(i - 1)) - before * curvatures_.col(i - 1)) /
        diagonal;
  }
  for (int i = n - 2; i > 0; --i) curvatures_.col(i) -= upper[i] * curvatures_.col(i + 1);
}

Eigen::MatrixXd Spline::operator()(const Eigen::VectorXd& points) const {
  Eigen::MatrixXd result(values_.rows(), points.size());
  for (int j = 0; j < points.size(); ++j) {
    const int i = IntervalOf(knots_, points[j]);
    const double step = knots_[i + 1] - knots_[i];
    const double b = (points[j] - knots_[i]) / step;
    const double a = 1 - b;
    // Outside, the cube is left out; the other term multiplies the end's curvature, which is 0.
    const auto bend = [&](double t) { return ((t > 0 ? t * t * t : 0) - t) * step * step / 6; };
    result.col(j) = a * values_.col(i) + b * values_.col(i + 1) + bend(a) * curvatures_.col(i) +
                    bend(b) * curvatures_.col(i + 1);
  }
  return result.transpose();
}

Eigen::MatrixXd Spline::BSplineCoefficients() const {
  const double step = knots_[1] - knots_[0];
  return (values_ - step * step / 6 * curvatures_).transpose();
}

double InterpolateLinearly(const Eigen::VectorXd& knots, const Eigen::VectorXd& values,
                           double point) {
  const int i = IntervalOf(knots, point);
  if (point <= knots[i]) return values[i];
  if (point >= knots[i + 1]) return values[i + 1];
  return values[i] + (values[i + 1] - values[i]) * (point - knots[i]) / (knots[i + 1] - knots[i]);
}

}  // namespace conescope
