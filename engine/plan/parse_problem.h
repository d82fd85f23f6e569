#pragma once

#include "engine/problem/problem.h"
#include "engine/problem/problem_text.h"

namespace matlens {

/// Reads every field, and the header of every file. It does not check that the shapes multiply.
/// It refuses a size that is unknown.
Result<Problem> parseProblem(const ProblemText& text);

/// The same, but unknown sizes get stand-ins, with which the shapes multiply if they can.
Result<Problem> parseOpenProblem(const ProblemText& text);

}  // namespace matlens
