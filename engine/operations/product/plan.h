#pragma once

#include "engine/core/shape_symbol.h"
#include "engine/operations/product/matmul.h"
#include "engine/operations/product/product.h"

namespace matlens {

/// One batch item of a tensor, after its transpose. A vector has one row or one column.
struct MatrixLayout {
  Index rows = 1, columns = 1;
  Index rowStride = 0, columnStride = 0;
};

/// How a Matmul is computed. It holds no values.
struct Plan {
  Shape shape;  ///< Of Out.
  Shape batch;  ///< The leading axes of `shape`.
  MatrixLayout a, b, out;

  Index heads = 1;
  Index kvHeads = 1;
  Split split = Split::Rows;
  Index depth = 0;        ///< The terms of each sum.
  Index headColumns = 0;  ///< The columns of Out that each head gives.

  /// Its batch axes are those of `batch`, then the key/value heads, then the heads within each.
  Product product;

  SymbolicShape symbols;               ///< `shape`, with any unknowns.
  std::vector<std::string> axisNames;  ///< One for each axis of `shape`; empty where it has none.

  double flop = 0;
  double bytes = 0;  ///< Reading each operand once and writing Out once.

  Index items() const { return elementCount(batch); }
};

}  // namespace matlens
