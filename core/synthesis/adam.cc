// SynthesizeWithAdam(), declared in metamer.h.

#include <cmath>

#include "core/synthesis/loss.h"
#include "core/synthesis/metamer.h"

namespace conescope {

absl::StatusOr<Metamers> SynthesizeWithAdam(const Image& target, Images starts,
                                            const AdamOptions& options, const Progress& progress,
                                            std::vector<double>* objectives) {
  Images& images = starts;
  const auto model = MakeModel<double>(options.model, static_cast<int>(target.rows()),
                                       static_cast<int>(target.cols()));
  const ResponseLoss<double> loss(*model, target);
  const Images zeros(images.size(), 0 * target);
  Images mean = zeros;
  Images square = zeros;
  Images largest_square = zeros;
  Images by_penalty;
  Planes<double> by_error(zeros.begin(), zeros.end());
  Plane<double> input(target);
  for (int step = 1; step <= options.steps; ++step) {
    if (progress && !progress((step - 1.0) / options.steps))
      return absl::CancelledError("cancelled");
    double squares = 0;
    for (size_t n = 0; n < images.size(); ++n) {
      input.array() = images[n];
      Planes<double>& response = model->Forward(input);
      loss.Subtract(response);
      squares += ResponseLoss<double>::Squares(response);
      model->Backward(response, by_error[n]);
    }
    const double values = loss.size() * static_cast<double>(images.size());
    const double objective =
        (options.norm_loss ? std::sqrt(squares) : squares / values) +
        options.weight * EvaluatePenalties(options.penalties, images, by_penalty);
    if (!std::isfinite(objective))
      return absl::OutOfRangeError("the objective is no longer finite");
    if (objectives != nullptr) objectives->push_back(objective);
    const double error_scale = options.norm_loss ? 1 / std::sqrt(squares + 1e-300) : 2 / values;
    for (size_t n = 0; n < images.size(); ++n) {
      const auto gradient = error_scale * by_error[n].array() + options.weight * by_penalty[n];
      mean[n] = 0.9 * mean[n] + 0.1 * gradient;
      square[n] = 0.999 * square[n] + 0.001 * gradient.square();
      if (options.amsgrad) largest_square[n] = largest_square[n].max(square[n]);
      images[n] -=
          0.01 / (1 - std::pow(0.9, step)) * mean[n] /
          (((options.amsgrad ? largest_square[n] : square[n]) * (1 / (1 - std::pow(0.999, step))))
               .sqrt() +
           1e-8);
    }
  }
  return Metamers{std::move(images), options.steps};
}

}  // namespace conescope
