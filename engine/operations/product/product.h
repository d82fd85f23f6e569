#pragma once

#include <span>
#include <vector>

#include "engine/core/shape.h"

namespace matlens {

/// A distance in elements within each of the four tensors.
struct Offsets {
  Index a = 0, b = 0, out = 0, addend = 0;

  friend constexpr Offsets operator+(Offsets x, Offsets y) {
    return {x.a + y.a, x.b + y.b, x.out + y.out, x.addend + y.addend};
  }
  friend constexpr Offsets operator*(Offsets x, Index n) {
    return {x.a * n, x.b * n, x.out * n, x.addend * n};
  }
  bool operator==(const Offsets&) const = default;
};

/// One loop of the product. A tensor that does not change along it has stride 0.
struct Axis {
  Index size = 1;
  Offsets stride;

  bool operator==(const Axis&) const = default;
};

/// Nested loops, outermost first. An empty list is a single step.
using Axes = std::vector<Axis>;

inline Index totalSize(std::span<const Axis> axes) {
  Index size = 1;
  for (const Axis& axis : axes) size *= axis.size;
  return size;
}

/// Where step number `index` of the nested loops lies.
inline Offsets offsetsAt(std::span<const Axis> axes, Index index) {
  Offsets offsets;
  for (auto axis = axes.rbegin(); axis != axes.rend() && index > 0; ++axis) {
    offsets = offsets + axis->stride * (index % axis->size);
    index /= axis->size;
  }
  return offsets;
}

/// The one operation that back ends implement. Transposes, broadcasting and heads are all strides:
///
///     for each batch step, row and column:  Out = Σ over `sums` of A·B
///
/// B has stride 0 along rows, A along columns, and Out along sums. Only `batch` may be empty.
struct Product {
  Axes batch;
  Axes rows;
  Axes columns;
  Axes sums;
  bool conjugateA = false;
  bool conjugateB = false;

  bool isEmpty() const { return totalSize(batch) * totalSize(rows) * totalSize(columns) == 0; }
  /// Whether the above holds, which kernels assume.
  bool isWellFormed() const;
};

/// The same product as few, large matrices: batch axes that share B become rows, those that share
/// A become columns, and loops that one stride can serve are merged.
Product fold(const Product& product);

/// Keeps one row axis and one column axis and returns the others to the batch, for libraries that
/// take one stride for each.
Product asPlainMatrices(Product product, size_t row = 0, size_t column = 0);

/// The same product, seen as Outᵀ = Bᵀ·Aᵀ. The caller swaps the operands' addresses.
Product swapOperands(Product product);

}  // namespace matlens
