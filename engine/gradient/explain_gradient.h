#pragma once

#include "engine/plan/inference.h"

namespace matlens {

/// One gradient in words, and the sizes to draw it with:
///
///     result [rows, columns] = left [rows, parts·terms] · right [parts·terms, columns]
struct GradientStory {
  std::string formula;  ///< "dA = dOut · Bᵀ"
  std::string left, right, result;
  std::string shape;  ///< The operand's, with its names.
  SymbolicSize rows, columns;
  SymbolicSize terms;     ///< What one batch item and head adds to each sum.
  SymbolicSize parts;     ///< How many of them are folded into each sum.
  std::string partName;   ///< What those are: "items", "heads" or "items × heads".
  SymbolicSize products;  ///< How many such products there are.
  std::vector<Step> steps;
};

/// The shapes must multiply.
GradientStory explainGradient(const Problem& problem, const Inference& inference, Role role);

}  // namespace matlens
