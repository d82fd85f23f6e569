#pragma once

#include "engine/backends/backend.h"

namespace matlens {

/// The reference itself, timed and rounded to the type of Out.
Backend naiveBackend();

}  // namespace matlens
