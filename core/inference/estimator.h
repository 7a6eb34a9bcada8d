#ifndef CONESCOPE_CORE_INFERENCE_ESTIMATOR_H_
#define CONESCOPE_CORE_INFERENCE_ESTIMATOR_H_

#include <optional>
#include <utility>
#include <variant>

#include "core/inference/optimal.h"
#include "core/inference/posterior.h"
#include "core/inference/staircase.h"

namespace conescope {

// The adaptive loop of Casco-Rodriguez et al. (section 2.4), for any observer model: either
// protocol on either kind of posterior. Its state depends only on what it is given to take in, so
// a log restores it without designing anything again.
class Estimator {
 public:
  using Protocol = std::variant<OptimalProtocol, Staircase>;

  Estimator(Posterior posterior, Protocol protocol)
      : posterior_(std::move(posterior)), protocol_(std::move(protocol)) {}

  // The next trial, inside the gamut, or nothing if no finite design was found.
  std::optional<Design> Propose(Random& random) const {
    if (const auto* staircase = std::get_if<Staircase>(&protocol_)) {
      return staircase->Propose(posterior_);
    }
    return std::get<OptimalProtocol>(protocol_).Propose(posterior_, random);
  }

  // Takes in the answer to `shown`, and returns the chance of a right one that was predicted.
  // `proposed` is the design from Propose() that was shown, or null if the trial was another.
  double Update(const StimulusPair& shown, bool correct, const Design* proposed) {
    if (proposed != nullptr) {
      std::visit([&](auto& protocol) { protocol.Record(*proposed, correct); }, protocol_);
    }
    return posterior_.Update(shown, correct);
  }

  const Posterior& posterior() const { return posterior_; }

 private:
  Posterior posterior_;
  Protocol protocol_;
};

}  // namespace conescope

#endif  // CONESCOPE_CORE_INFERENCE_ESTIMATOR_H_
