#pragma once

#include "engine/backends/backend.h"

namespace matlens::test {

enum class Scale {
  Small,   ///< What the stand-in does in seconds.
  Device,  ///< Also sizes that reach tensor cores and split sums, and more than 2³¹ elements.
};

/// Holds every strategy and cuBLASLt algorithm to the reference, on fixed and seeded random
/// problems. It prints each failure and a closing count, and returns whether all passed.
bool checkConformance(const Backend& backend, Scale scale, int gpu = 0);

}  // namespace matlens::test
