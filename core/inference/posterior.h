#ifndef CONESCOPE_CORE_INFERENCE_POSTERIOR_H_
#define CONESCOPE_CORE_INFERENCE_POSTERIOR_H_

#include <Eigen/Core>
#include <array>
#include <cstdint>
#include <vector>

#include "core/inference/observer_model.h"
#include "core/numerics/batch.h"
#include "core/numerics/batch_kernels.h"
#include "core/numerics/random.h"

namespace conescope {

// A finite set of observers with their prior probabilities.
struct Candidates {
  Batch latents;
  Eigen::ArrayXf log_prior;  // One a member, up to a constant.
};

// Belief about an observer after some answers (Eq. 3), as a weighted set of observers.
//
// A finite set only changes its weights. Particles stand for a continuous posterior: they are
// resampled when their weights grow uneven, and after each answer some take a Metropolis step.
// Those steps share a fixed budget, so an answer costs the same however many came before; the
// posterior narrows ever more slowly, so fewer steps keep up with it.
//
// The state depends only on the seed and the answers. The model must outlive it.
class Posterior {
 public:
  // Particles from the prior.
  Posterior(const ObserverModel& model, uint64_t seed);
  Posterior(const ObserverModel& model, const Candidates& finite_set);

  // Takes in one answer, and returns the chance of a right one that was predicted before it.
  double Update(const StimulusPair& pair, bool correct);
  // That chance alone.
  double Predict(const StimulusPair& pair) const;

  const ObserverModel& model() const { return *model_; }
  int answers() const { return static_cast<int>(outcomes_.size()); }
  const Batch& latents() const { return latents_; }
  const Batch& observers() const { return observers_; }
  // Sum to 1.
  const Eigen::ArrayXf& weights() const { return weights_; }

  // The most probable observer, prepared. For particles their mean is a candidate too, since in
  // many dimensions it lies nearer the mode than any one of them.
  Batch ModalObserver() const;

  // The root-mean-square radius of some fields of the observers.
  double Spread(FieldRange fields) const;

 private:
  // A Gaussian likeness of the posterior: latents = mean + colour * (a standard normal).
  struct Gaussian {
    Eigen::VectorXf mean;
    RowMatrixXf color;
    RowMatrixXf whiten;
  };

  Eigen::ArrayXf LogLikelihood(const Batch& observers) const;
  void Normalize();
  void ResampleParticles(Random& random);
  Gaussian FitHalf(int half) const;
  void Rejuvenate(Random& random);
  int MoveBlock(int block, Random& random);

  const ObserverModel* model_;
  bool particles_;
  uint64_t seed_ = 0;
  PairList pairs_;
  std::vector<char> outcomes_;
  Batch latents_;
  Batch observers_;
  Eigen::ArrayXf log_likelihoods_;
  Eigen::ArrayXf log_weights_;
  Eigen::ArrayXf weights_;

  std::array<Gaussian, 2> halves_;
  int next_fit_ = 0;  // The number of answers at which halves_ is out of date.
  int next_block_ = 0;
  double budget_ = 0;
  double step_ = 0.8;
};

}  // namespace conescope

#endif  // CONESCOPE_CORE_INFERENCE_POSTERIOR_H_
