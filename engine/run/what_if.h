#pragma once

#include "engine/core/progress.h"
#include "engine/problem/problem.h"

namespace matlens {

/// The error of sums of one length: root mean squares over sampled elements.
struct ErrorAtDepth {
  Index depth = 0;
  double relative = 0;  ///< The errors over the true values. Infinite if a sum overflows.
};

/// What one kind of arithmetic would do to a problem's sums, taken in order.
struct WhatIf {
  std::string name;   ///< "TF32 inputs"
  ErrorAtDepth here;  ///< For the problem itself.
  std::vector<ErrorAtDepth> curve;
};

/// Simulates the problem's own arithmetic, first, and each lower precision, on up to 48 elements.
/// The curves follow the first terms of the problem's own sums where an operand is a file, and else
/// sums of up to 65,536 terms of the same fill. Nothing is allocated, so any size will do; of
/// longer sums it takes the first 2²⁰ terms. The shapes must multiply.
Result<std::vector<WhatIf>> simulateWhatIfs(const Problem& problem, Progress& progress);

}  // namespace matlens
