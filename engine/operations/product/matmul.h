#pragma once

#include <optional>

#include "engine/core/tensor.h"
#include "engine/operations/choices.h"
#include "engine/operations/epilogue.h"

namespace matlens {

enum class Role { A, B, Addend };

/// The mathematics of a product and nothing else: Out = epilogue(op(A)·op(B)) for each batch item
/// and head, under NumPy's rules. Its shapes multiply.
struct Matmul {
  struct Factor {
    Shape shape;  ///< As stored.
    bool transpose = false;
    bool conjugate = false;

    Index rank() const { return std::ssize(shape); }
    bool operator==(const Factor&) const = default;
  };

  Factor a, b;
  Index heads = 1;
  Index kvHeads = 1;
  std::optional<Split> split;  ///< Inferred if not given.
  Epilogue epilogue;
  DType dtype = DType::F32;  ///< Holds the values of both factors, and decides the type of sums.

  bool operator==(const Matmul&) const = default;
};

/// The values that a product works on.
struct Operands {
  Tensor a;
  Tensor b;
  Tensor addend;  ///< Left empty unless the epilogue reads it.
};

}  // namespace matlens
