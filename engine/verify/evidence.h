#pragma once

#include "engine/verify/methods.h"
#include "engine/verify/residuals.h"
#include "engine/verify/tally.h"
#include "engine/verify/wrong_region.h"

namespace matlens {

/// How much of an output an explanation reproduces, the best first.
enum class Fit {
  Sharp,        ///< Its very errors, far better than chance and than a mere factor.
  Exact,        ///< Every sample, within rounding.
  Size,         ///< Only the size of the errors.
  Rough,        ///< Every sample, but for a small part of the error: a lower precision as well.
  Partial,      ///< The wrong samples; elsewhere the fault is absent.
  Place,        ///< Nothing; it says where the errors lie.
  Coincidence,  ///< Nothing; where they begin may mean something.
  None,
};

/// What a hypothesis says an element is, if it can say.
using Predictor = std::function<std::optional<Expected>(const Sample&)>;

/// The same sum with `error` added to its value.
Expected shifted(Expected expected, Value error);

/// The samples of an output that explanations are fitted to and replayed on.
class Evidence {
 public:
  Evidence(const Tally& tally, const Methods& allMethods, const Progress& job);

  /// Replays a hypothesis on the wrong and the right samples. Never `Sharp`.
  Fit fitOf(const Predictor& predict) const;
  /// Whether a prediction gives this output, within rounding.
  bool reproduces(const Expected& predicted, const Sample& sample) const {
    return excess(predicted, sample) <= 0;
  }
  /// Zeros everywhere are what a kernel gives that never ran, whatever else gives them too.
  bool isBlank() const;
  /// -log₂ of the chance that one guess reproduces all the wrong samples.
  double bits() const { return bits_; }
  /// Whether the wrong samples are barely so, and any push in their direction would mend them.
  bool isMarginal() const { return bits_ < 2 * static_cast<double>(suspects.size()); }

  Residuals residuals(const Samples& samples, bool coarse = false) const {
    return {samples, isComplex(rule.oracle().dtype), coarse};
  }

  const Rule& rule;
  const Tensor& output;
  const Methods& methods;
  const Progress& progress;

  /// Nothing if every element is within its allowance. Then `wrong` and `right` are empty too.
  std::optional<WrongRegion> region;
  Samples wrong;  ///< The worst first.
  Samples right;
  /// Distinct and finite: the wrong ones, or else those that come closest.
  Samples suspects;
  Samples telling;  ///< Distinct ones of Counts::telling.

 private:
  double excess(const Expected& predicted, const Sample& sample) const;

  double leeway_ = 0;  ///< What a rough fit may leave of an error.
  double bits_ = 0;
};

}  // namespace matlens
