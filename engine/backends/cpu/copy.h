#pragma once

#include <algorithm>

#include "engine/backends/cpu/vector.h"

// Strided copies between tensors and scratch memory, converting 16-bit types on the way.
namespace matlens::cpu {

/// A stack of matrices in memory.
template <class T>
struct Stack {
  T* data = nullptr;
  Index itemStride = 0, rowStride = 0, columnStride = 0;

  Stack at(Index row, Index column) const {
    return {data + row * rowStride + column * columnStride, itemStride, rowStride, columnStride};
  }
  Stack transposed() const { return {data, itemStride, columnStride, rowStride}; }
};

struct Extent {
  Index items, rows, columns;
};

template <class From, class To>
[[gnu::always_inline]] inline void copyRow(const From* from, To* to, Index count) {
  if constexpr (isComplexScalar<From>) {
    using Real = typename From::value_type;
    copyRow(reinterpret_cast<const Real*>(from), reinterpret_cast<Real*>(to), 2 * count);
  } else if (constexpr Index width = lanes<AccumulatorOf<From>>; count >= width) {
    // The last vector overlaps the one before it.
    for (Index i = 0; i < count - width; i += width) store(to + i, load(from + i));
    store(to + count - width, load(from + count - width));
  } else if constexpr (std::is_same_v<From, To>) {
    const Tail<From> tail(static_cast<int>(count));
    tail.store(to, tail.load(from));
  } else {
    for (Index i = 0; i < count; ++i) to[i] = static_cast<To>(from[i]);
  }
}

/// From contiguous columns to contiguous rows. Both sizes are at least one vector.
template <class From, class To>
void copyTransposing(const From* from, Index fromStride, To* to, Index toStride, Index rows,
                     Index columns) {
  using T = AccumulatorOf<From>;
  constexpr Index width = lanes<T>;
  for (Index j = 0; j < columns; j += width) {
    const Index column = std::min(j, columns - width);
    for (Index i = 0; i < rows; i += width) {
      const Index row = std::min(i, rows - width);
      std::array<Vector<T>, width> square;  // NOLINT(*-member-init): filled at once.
#pragma GCC unroll 16
      for (Index v = 0; v < width; ++v) square[v] = load(from + (column + v) * fromStride + row);
      transpose(square);
#pragma GCC unroll 16
      for (Index v = 0; v < width; ++v) store(to + (row + v) * toStride + column, square[v]);
    }
  }
}

template <class From, class To>
void copy(Stack<const From> from, Stack<To> to, Extent extent) {
  if (extent.columns == 1 || (to.columnStride != 1 && to.rowStride == 1)) {
    from = from.transposed();
    to = to.transposed();
    std::swap(extent.rows, extent.columns);
  }
  const auto [items, rows, columns] = extent;
  const auto forEachItem = [&](const auto& copyItem) {
    for (Index item = 0; item < items; ++item) {
      copyItem(from.data + item * from.itemStride, to.data + item * to.itemStride);
    }
  };
  if (from.columnStride == 1 && to.columnStride == 1) {
    const bool whole = from.rowStride == columns && to.rowStride == columns;
    return forEachItem([&](const From* source, To* target) {
      if (whole) return copyRow(source, target, rows * columns);
      for (Index i = 0; i < rows; ++i)
        copyRow(source + i * from.rowStride, target + i * to.rowStride, columns);
    });
  }
  if constexpr (!isComplexScalar<From>) {
    if (from.rowStride == 1 && to.columnStride == 1 &&
        std::min(rows, columns) >= lanes<AccumulatorOf<From>>) {
      return forEachItem([&](const From* source, To* target) {
        copyTransposing(source, from.columnStride, target, to.rowStride, rows, columns);
      });
    }
  }
  forEachItem([&](const From* source, To* target) {
    for (Index i = 0; i < rows; ++i) {
      for (Index j = 0; j < columns; ++j) {
        target[i * to.rowStride + j * to.columnStride] =
            static_cast<To>(source[i * from.rowStride + j * from.columnStride]);
      }
    }
  });
}

}  // namespace matlens::cpu
