#pragma once

#include "engine/backends/backend.h"

namespace matlens {

/// The tuned default: folded batches, all cores, the best vector instructions.
Backend cpuBackend();

}  // namespace matlens
