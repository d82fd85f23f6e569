#pragma once

#include <vector>

#include "engine/backends/backend.h"

namespace matlens {

struct Timing {
  std::vector<double> samples;  ///< Seconds per call, in the order taken.
  Index callsPerSample = 1;     ///< Very short calls are timed in groups.

  double quantile(double fraction) const;
  double median() const { return quantile(0.5); }
  double minimum() const { return quantile(0); }
  /// The interquartile range as a share of the median.
  double spread() const;
  /// Of an amount of work done by each call, in billions a second.
  double billionsPerSecond(double amount) const;
};

/// Warms up, then takes the samples asked for, or else as many as fit in a fraction of a second.
Result<Timing> measure(Execution& execution, const RunOptions& options, Progress& progress);

}  // namespace matlens
