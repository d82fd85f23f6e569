#pragma once

#include <memory>

#include "engine/operations/product/faulty_product.h"
#include "engine/problem/generator.h"

namespace matlens {

Result<Tensor> loadOperand(const Problem& problem, Role role, int threads, Progress& progress);
Result<Operands> loadOperands(const Problem& problem, int threads, Progress& progress);

/// The same values one at a time, without allocating the tensor.
class LazyOperand {
 public:
  LazyOperand(const Problem& problem, Role role);

  /// As stored: not conjugated.
  Value at(Index index) const;

 private:
  DType dtype_;
  Generator generator_;
  std::shared_ptr<ElementReader> file_;
};

/// Reads or generates values as it needs them, so the problem may be of any size.
FaultyProduct lazyProduct(const Problem& problem);

}  // namespace matlens
