#pragma once

#include <functional>

#include "engine/plan/fixes.h"
#include "engine/plan/inference.h"

namespace matlens {

/// A change to a problem as it was typed. It keeps the names of axes.
struct Edit {
  std::string label;
  std::function<void(ProblemText&)> apply;
  int cost = 0;  ///< The smaller and likelier the change, the lower.
  std::vector<std::string>
      parts;  ///< The labels of edits that make this one needless if they work.
};

Edit toggleTranspose(const Problem& problem, Role role);

/// Ways to move, add and drop axes of one operand, or of both alike. A file cannot be reshaped.
std::vector<Edit> axisEdits(const ProblemText& text, const Problem& problem);

/// Everything worth trying on shapes that clash, the cheapest first. Most of it will not help.
std::vector<Edit> candidateEdits(const ProblemText& text, const Problem& problem);

/// The best few of `edits`, which are in order of cost, after which the shapes multiply as
/// `wanted`.
std::vector<Fix> workingEdits(const ProblemText& text, const Problem& problem,
                              const std::vector<Edit>& edits,
                              const std::function<bool(const Inference&)>& wanted);

}  // namespace matlens
