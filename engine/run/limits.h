#pragma once

#include "engine/backends/options.h"
#include "engine/core/dtype.h"
#include "engine/core/progress.h"

namespace matlens {

/// What this processor can do at best, as measured just now: the roofs of a roofline.
struct Limits {
  double flopPerSecond = 0;  ///< In vector registers, with no loads.
  /// Bytes a second, reading a block the size of the problem again and again, as timed calls do.
  double problemBandwidth = 0;
  double memoryBandwidth = 0;  ///< The same for a block that no cache holds.
  bool hasAmx = false;         ///< For this type. AMX may pass `flopPerSecond`.

  /// The most FLOP a second for a product with so many FLOP for each byte.
  double roof(double intensity) const;
};

/// With the options' threads and instructions. It takes a fraction of a second.
Result<Limits> measureLimits(DType type, double problemBytes, const RunOptions& options,
                             Progress& progress);

}  // namespace matlens
