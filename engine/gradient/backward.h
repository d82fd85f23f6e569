#pragma once

#include "engine/plan/inference.h"

namespace matlens {

/// The gradient of A or B as one more strided product, of dOut and the other operand. It sums over
/// every axis along which the operand was stretched or shared, and writes the operand's own layout.
struct Backward {
  Product product;
  bool outFirst = true;  ///< Whether dOut is the product's `a`, and the other operand its `b`.
};

Backward planBackward(const Problem& problem, const Plan& plan, Role role);

}  // namespace matlens
