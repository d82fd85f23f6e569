#pragma once

#include "engine/verify/samples.h"

// Slow, careful looks at elements that the usual tolerance did not clear.
namespace matlens {

/// Widens a wrong sample's tolerance to what other orders of summation and repeated printed values
/// can do.
Sample reconsidered(const Rule& rule, Sample sample, const Progress& progress);

/// The same for the doubts of one tile, at little more than the cost of its reference. Once
/// `patience` of them have proved wrong the grade is settled, and the rest are left as they are.
void reconsider(const Rule& rule, const Tile& tile, std::span<Sample> doubts, Index& patience,
                const Progress& progress);

/// What the digits missing from printed operands can do to an element, given that equal values
/// have lost the same.
double sharedPrintingError(const Rule& rule, const Sample& sample, const Progress& progress);

}  // namespace matlens
