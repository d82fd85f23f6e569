#pragma once

#include <span>

#include "engine/verify/rule.h"

namespace matlens {

/// One element of an output, worked out in full.
struct Sample {
  Index element;
  Expected expected;
  Value output;
  Value error;
  double allowance;

  bool isFinite() const { return std::isfinite(std::abs(error)); }
};
using Samples = std::vector<Sample>;

Sample takeSample(const Rule& rule, const Tensor& output, Index element);

/// Up to `most` places in [first, end), one from each equal stretch and no two in the same column
/// by rule. Long sums get fewer, so that a diagnosis costs little beside the verdict.
std::vector<Index> spreadOver(Index first, Index end, Index most, Index terms);

/// Without those that repeat an earlier one's values, as they all do on constant data.
Samples distinct(const Samples& samples);

/// `worst` unless it is -1, then distinct finite elements from all over Out.
Samples spreadSamples(const Rule& rule, const Tensor& output, Index worst,
                      const Progress& progress);

}  // namespace matlens
