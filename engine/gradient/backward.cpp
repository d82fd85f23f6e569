#include "engine/gradient/backward.h"

namespace matlens {

Backward planBackward(const Problem& problem, const Plan& plan, Role role) {
  // The gradient of B is that of the first operand of Outᵀ = Bᵀ·Aᵀ.
  const Product forward = role == Role::A ? plan.product : swapOperands(plan.product);
  const auto turned = [](const Axis& axis) {
    return Axis{axis.size, {.a = axis.stride.out, .b = axis.stride.b, .out = axis.stride.a}};
  };
  Product product{.rows = {turned(forward.rows[0])}, .columns = {turned(forward.sums[0])}};
  for (const Axis& axis : forward.batch)
    (axis.stride.a == 0 && axis.size != 1 ? product.sums : product.batch).push_back(turned(axis));
  product.sums.push_back(turned(forward.columns[0]));

  // conj(alpha)·dOut·conj(op(B)), all conjugated once more where the operand is an adjoint.
  const bool adjoint = forward.conjugateA;
  product.conjugateA = adjoint;
  product.conjugateB = isComplex(problem.dtype) && forward.conjugateB == adjoint;
  // Back ends are fastest where the result is contiguous along its columns.
  const Axis& columns = product.columns[0];
  const bool contiguous =
      columns.stride.out == 1 && (columns.size > 1 || product.rows[0].size == 1);
  return {contiguous ? product : swapOperands(product), contiguous};
}

}  // namespace matlens
