#pragma once

#include <memory>

#include "engine/problem/generator.h"

namespace matlens {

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

}  // namespace matlens
