#pragma once

#include <optional>

#include "engine/verify/rule.h"
#include "engine/verify/verdict.h"

namespace matlens {

/// Tests on a sample of elements, the worst among them, whether the output is what a lower
/// precision gives: inputs rounded to TF32, f16 or bf16, or sums kept in 16 bits.
///
/// If every element is within its allowance, it answers only when rounded inputs explain the errors
/// far better than chance, because a long same-sign sum can hide TF32 inside its allowance.
std::optional<Diagnosis> findNarrowArithmetic(const Reference& reference, const Rule& rule,
                                              const Tensor& output, const Verdict& verdict,
                                              const Progress& progress);

}  // namespace matlens
