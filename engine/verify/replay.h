#pragma once

#include "engine/verify/reference.h"

// Slow, careful second looks at one element that the quick allowance did not clear.
namespace matlens {

/// The rounding error that honest kernels can make in this element's bare sum. It repeats the sum
/// at the accumulator's precision, forwards and backwards and in 1 to 64 interleaved lanes.
double replayedAllowance(const Reference& reference, Index element, DType sums,
                         const Progress& progress);

/// Whether the float64 reference itself overflowed on finite terms, and a sum with a wider range of
/// exponents explains the output.
bool referenceOverflowed(const Reference& reference, Index element, const Expected& expected,
                         Value output, const Progress& progress);

}  // namespace matlens
