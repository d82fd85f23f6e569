#pragma once

#include "engine/backends/backend.h"

namespace matlens {

/// Lets a back end whose kernels take one type for all tensors run a job with several. The
/// conversions are not timed, and its route says so.
Backend withConversions(Backend backend);

}  // namespace matlens
