#ifndef CONESCOPE_CORE_COLOR_ODDITY_H_
#define CONESCOPE_CORE_COLOR_ODDITY_H_

#include <Eigen/Core>

#include "core/numerics/random.h"

namespace conescope {

// The Gaussian internal response to one stimulus (Casco-Rodriguez et al., Eq. 6).
struct Response {
  Eigen::Vector3d mean;
  Eigen::Matrix3d covariance;
};

// The three-alternative oddity task by plain simulation (Eq. 7-8): the two responses that lie
// closest, in the Mahalanobis distance of the pooled covariance, are taken for the references.
class OddityTask {
 public:
  OddityTask(const Response& reference, const Response& comparison);

  // Draws the three responses, and returns which looks odd: 0 for the comparison, which is
  // right, and 1 or 2 for a reference.
  int Draw(Random& random) const;

  // The fraction of `draws` that are right: the paper's method, and the oracle of the fast one.
  double MonteCarloProbabilityCorrect(int draws, Random& random) const;

 private:
  // Draw(), given nine standard normals.
  int Judge(const float* normals) const;

  // All whitened by the pooled covariance, with the reference's mean at the origin.
  Eigen::Vector3d difference_;
  Eigen::Matrix3d reference_factor_;
  Eigen::Matrix3d comparison_factor_;
};

}  // namespace conescope

#endif  // CONESCOPE_CORE_COLOR_ODDITY_H_
