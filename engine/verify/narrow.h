#pragma once

#include <optional>

#include "engine/verify/formats.h"
#include "engine/verify/samples.h"
#include "engine/verify/verdict.h"

// Whether an output is what a lower precision gives. The first sample is the worst element.
namespace matlens {

/// A simulation of narrow inputs or 16-bit sums that gives the very values of the output.
std::optional<Diagnosis> matchNarrowArithmetic(const Rule& rule, const Samples& samples,
                                               const Progress& progress);

/// 16-bit sums in some other order: only the size of the errors can be compared.
std::optional<Diagnosis> resembleNarrowSums(const Rule& rule, const Samples& samples,
                                            const Progress& progress);

/// For an output within its allowance, where a long same-sign sum can hide TF32: rounded inputs
/// that explain the errors far better than chance.
std::optional<Diagnosis> findHiddenNarrowInputs(const Rule& rule, const Samples& samples,
                                                const Progress& progress);

/// For a 16-bit output within its allowance, which short sums in 16 bits can stay inside: such sums
/// that give its very values.
std::optional<Diagnosis> findHiddenNarrowSums(const Rule& rule, const Samples& samples,
                                              const Progress& progress);

/// Whether the errors are no larger, on the whole, than those of summing in this format.
bool noWorseThanSumsIn(const Format& format, const Rule& rule, const Samples& samples,
                       const Progress& progress);

}  // namespace matlens
