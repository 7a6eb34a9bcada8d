#ifndef CONESCOPE_CORE_INFERENCE_OBSERVER_MODEL_H_
#define CONESCOPE_CORE_INFERENCE_OBSERVER_MODEL_H_

#include <Eigen/Core>
#include <span>
#include <vector>

#include "core/inference/design.h"
#include "core/numerics/batch.h"

namespace conescope {

// Pairs of stimuli as a model reads them: for each, the reference and then the comparison less the
// reference, in single precision.
class PairList {
 public:
  explicit PairList(int channels) : channels_(channels) {}
  explicit PairList(const StimulusPair& pair) : PairList(static_cast<int>(pair.reference.size())) {
    Add(pair);
  }

  void Add(const StimulusPair& pair) {
    for (int i = 0; i < channels_; ++i) values_.push_back(static_cast<float>(pair.reference[i]));
    for (int i = 0; i < channels_; ++i) {
      values_.push_back(static_cast<float>(pair.comparison[i] - pair.reference[i]));
    }
  }

  int size() const { return static_cast<int>(values_.size()) / (2 * channels_); }
  const float* reference(int pair) const { return values_.data() + 2 * channels_ * pair; }
  const float* difference(int pair) const { return reference(pair) + channels_; }

 private:
  int channels_;
  std::vector<float> values_;
};

// No answer is taken as surer than this, so that one slip cannot rule the truth out for good.
inline constexpr float kLeastProbability = 1e-6F;

// A family of observers (Casco-Rodriguez et al., section 2.1), each named by latent coordinates
// whose prior is the standard normal. A model with another prior maps the latents onto it.
//
// Each method answers for a whole batch of observers. Implementations are immutable, so
// thread-safe. docs/architecture.md has an example.
class ObserverModel {
 public:
  virtual ~ObserverModel() = default;

  virtual Gamut gamut() const = 0;
  virtual int latent_count() const = 0;

  // The observers with these latents, as whatever fields the methods below need.
  virtual Batch Prepare(const Batch& latents) const = 0;

  // The fields of a prepared observer that an experiment is to pin down: the f of Eq. 9.
  virtual FieldRange target_fields() const = 0;

  // A field for each pair: the chance of a right answer (Eq. 8), at least kLeastProbability from
  // both 0 and 1.
  virtual Batch ProbabilityCorrect(const Batch& observers, const PairList& pairs) const = 0;

  // For the search for a design, on the one pair in the list. Field 0 is ProbabilityCorrect() or a
  // smooth likeness of it. Then come its exact derivatives: a field a channel for moving both
  // stimuli, and a field a channel for moving the comparison alone.
  virtual Batch Linearize(const Batch& observers, const PairList& pair) const = 0;

  // The Jacobian J of the mean response at `stimulus`, row after row. If `whitened`, it is in
  // units of the noise there, so that J'J is the Fisher information (Eq. 10).
  virtual Batch Jacobians(const Batch& observers, const Eigen::VectorXd& stimulus,
                          bool whitened) const = 0;
};

}  // namespace conescope

#endif  // CONESCOPE_CORE_INFERENCE_OBSERVER_MODEL_H_
