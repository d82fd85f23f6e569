#pragma once

#include "engine/backends/backend.h"
#include "engine/run/report.h"

namespace matlens {

/// Warms up, then takes the samples asked for, or else as many as fit in a fraction of a second.
Result<Timing> measure(Execution& execution, const RunOptions& options, Progress& progress);

}  // namespace matlens
