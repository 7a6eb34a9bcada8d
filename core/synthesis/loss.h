#ifndef CONESCOPE_CORE_SYNTHESIS_LOSS_H_
#define CONESCOPE_CORE_SYNTHESIS_LOSS_H_

#include "core/synthesis/model.h"

namespace conescope {

// How far a model's response lies from its response to a target.
template <typename T>
class ResponseLoss {
 public:
  ResponseLoss(VisionModel<T>& model, const Image& target)
      : goal_(model.Forward(Plane<T>(target))) {
    double mean = 0;
    for (const Plane<T>& channel : goal_)
      mean += channel.array().template cast<double>().mean() / goal_.size();
    for (const Plane<T>& channel : goal_)
      variation_ += (channel.array().template cast<double>() - mean).square().sum();
  }

  // Turns a response into its difference from the target's: the gradient of half the squared error.
  void Subtract(Planes<T>& response) const {
    for (size_t i = 0; i < goal_.size(); ++i) response[i].array() -= goal_[i].array();
  }

  // The sum of squares of such a difference.
  static double Squares(const Planes<T>& difference) {
    double sum = 0;
    for (const Plane<T>& channel : difference) {
      for (int row = 0; row < channel.rows(); ++row) sum += channel.array().row(row).square().sum();
    }
    return sum;
  }

  // The error's norm, over that of the target's response about its mean. An error relative to the
  // response itself would say nothing, since that is ln 2 and a small variation.
  double RelativeError(VisionModel<T>& model, const Plane<T>& image) const {
    Planes<T>& response = model.Forward(image);
    Subtract(response);
    return std::sqrt(Squares(response) / variation_);
  }

  double variation() const { return variation_; }
  // The number of values in a response.
  double size() const { return static_cast<double>(goal_.size() * goal_[0].size()); }

 private:
  Planes<T> goal_;
  double variation_ = 0;
};

}  // namespace conescope

#endif  // CONESCOPE_CORE_SYNTHESIS_LOSS_H_
