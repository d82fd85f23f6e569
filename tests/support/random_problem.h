#pragma once

#include <functional>

#include "engine/problem/problem_text.h"

namespace matlens::test {

/// Returns a number from `lowest` to `highest`, both included.
using Pick = std::function<Index(Index lowest, Index highest)>;

/// A problem whose shapes multiply, using every feature now and then. Its matrices have sides of up
/// to `largest`.
ProblemText randomProblem(const Pick& pick, Index largest);

}  // namespace matlens::test
