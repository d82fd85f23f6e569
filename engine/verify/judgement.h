#pragma once

#include "engine/verify/methods.h"
#include "engine/verify/tally.h"

namespace matlens {

/// The legal method that a few elements suggest, so that most outputs take a single pass.
Rule likeliestRule(std::shared_ptr<const Oracle> oracle, double quantum, const Methods& methods,
                   const Tensor& output, const Progress& progress);

/// Gives a tally's verdict its grade, message, diagnoses and region. Where another method fits the
/// output better, the tally becomes one under that method.
Result<void> conclude(Tally& tally, const Methods& methods, int threads, Progress& progress);

}  // namespace matlens
