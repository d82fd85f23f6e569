#pragma once

#include <span>

#include "engine/verify/rule.h"

namespace matlens {

/// One element of an output, worked out in full.
struct Sample {
  Index element;
  Expected expected;
  Value output;
  Assessment assessment;

  Value error() const { return expected.errorOf(output); }
  bool isFinite() const { return std::isfinite(sizeOf(error())); }
  bool isWrong() const { return assessment.share > 1; }
};
using Samples = std::vector<Sample>;

/// Assessed by the usual tolerance alone.
Sample takeSample(const Rule& rule, const Tensor& output, Index element, const Progress& progress);
/// The same element under another rule for the same data.
Sample retakeSample(const Rule& rule, const Sample& sample, const Progress& progress);

/// Up to `most` places in [first, end), one from each equal stretch and no two in the same column
/// by rule. Long sums get fewer, so that a diagnosis costs little beside the verdict.
std::vector<Index> spreadOver(Index first, Index end, Index most, Index terms);

/// The finite ones, up to `most`, without those that repeat an earlier one's digits, as they all do
/// on constant data.
Samples distinct(const Samples& samples, Index most = maxElements);

Samples joined(Samples first, const Samples& second);

/// Distinct elements from all over Out.
Samples spreadSamples(const Rule& rule, const Tensor& output, const Progress& progress);

}  // namespace matlens
