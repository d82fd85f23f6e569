#pragma once

#include "engine/plan/inference.h"

// The same operands under every dialect.
namespace matlens {

/// The shapes that Paddle's shape inference gives. Its kernel computes `Plan::shape`.
struct DeclaredShapes {
  Shape in2020;  ///< The batch of the operand of higher rank, unchecked.
  Shape later;   ///< The larger size on each axis, but only at equal ranks.
};

DeclaredShapes declaredByPaddle(const Problem& problem, const Plan& plan);

struct DialectAnswer {
  Dialect dialect = Dialect::Numpy;
  std::optional<SymbolicShape> shape;  ///< Nothing if it refuses.
  /// Whether it does what the problem's own dialect does: refuse, or give the same Out.
  bool agrees = true;
  std::string reason;         ///< Why it refuses, differs or needs care. It may be empty.
  std::vector<Step> details;  ///< How this framework sees the operands, and its rules.
};

/// In the order of `Dialect`.
std::vector<DialectAnswer> compareDialects(const Problem& problem);

/// The reason of one answer, or a pointer to an earlier answer that has the same.
std::string briefReason(const std::vector<DialectAnswer>& answers, const DialectAnswer& answer);

}  // namespace matlens
