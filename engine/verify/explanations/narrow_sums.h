#pragma once

#include "engine/verify/samples.h"

namespace matlens {

/// Whether the samples' errors are no larger, on the whole, than replays in the narrow sums of this
/// rule give. Its allowance alone is so wide that much else fits it.
bool noWorseThanNarrowSums(const Rule& narrow, const Samples& samples, const Progress& progress);

}  // namespace matlens
