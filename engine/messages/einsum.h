#pragma once

#include "engine/messages/pattern.h"
#include "engine/problem/problem_text.h"

namespace matlens {

/// An einsum equation of two operands, one letter for each axis. A dot stands for an ellipsis.
struct Equation {
  std::string a, b, out;

  static Equation parse(std::string_view text);
};

/// The operand's labels as names of unknown sizes, but with `size` for `label`.
Sizes labelledSizes(const std::string& labels, char label, const std::string& size);

struct EinsumProduct {
  ProblemText text;
  bool rearranged = false;  ///< Its axes are not those of the operands as they are stored.
};

/// Fails for an equation that is no matrix product, such as a trace or an outer product.
Result<EinsumProduct> asProduct(const Equation& equation, const Sizes& a, const Sizes& b);

}  // namespace matlens
