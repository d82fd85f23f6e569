#pragma once

#include "engine/problem/problem.h"
#include "engine/problem/problem_text.h"

namespace matlens {

struct Fix {
  std::string label;  ///< "Transpose B → [8, 128, 128]"
  ProblemText text;
};

/// Small edits after which shapes that clash do multiply, likeliest first.
std::vector<Fix> suggestFixes(const ProblemText& text, const Problem& problem);

}  // namespace matlens
