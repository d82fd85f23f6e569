#pragma once

#include "engine/operations/product/faults.h"
#include "engine/operations/product/product_indices.h"
#include "engine/operations/reference.h"

namespace matlens {

/// Single elements of the output that a fault gives. With `Fault{}` they are the right ones.
class FaultyProduct {
 public:
  /// Gives a stored value by its flat index, so that the operands need not be in memory.
  using Reader = std::function<Value(Role, Index)>;

  FaultyProduct(Matmul matmul, Reader read);
  /// On the values of a reference whose oracle is a product, rounded as its inputs are.
  explicit FaultyProduct(const Reference& reference);

  /// Not rounded to the product's type. Nothing if the fault reads outside an operand.
  std::optional<Expected> at(const Fault& fault, Index element) const;

  /// Passes on the factors of each term, conjugated as asked. Returns false where `at` gives
  /// nothing.
  bool forEachTerm(const Fault& fault, Index element,
                   const std::function<void(Value, Value)>& visit) const;

  const Matmul& matmul() const { return matmul_; }
  const ProductIndices& indices() const { return indices_; }

 private:
  Matmul matmul_;
  ProductIndices indices_;
  Reader read_;
};

}  // namespace matlens
