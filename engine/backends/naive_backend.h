#pragma once

#include "engine/backends/backend.h"

namespace matlens {

/// The reference itself, timed and rounded to the problem's type.
Backend naiveBackend();

}  // namespace matlens
