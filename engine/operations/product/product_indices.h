#pragma once

#include "engine/operations/oracle.h"

namespace matlens {

/// An operand's last two axes after its transpose. A vector is a row of A or a column of B.
struct StoredMatrices {
  StoredMatrices(const Matmul::Factor& factor, Role role);

  Index index(Index item, Index row, Index column) const {
    return item * rows * columns + row * rowStep() + column * columnStep();
  }
  Index rowStep() const { return transposed ? 1 : columns; }
  Index columnStep() const { return transposed ? rows : 1; }

  Shape batch;
  Index rows, columns;
  bool transposed;
};

/// Which stored elements meet in each element of a product's Out. It shares nothing with the
/// planner.
struct ProductIndices : OutputGrid {
  explicit ProductIndices(const Matmul& matmul);

  /// The operand's own item that feeds an item of Out.
  Index itemOf(const StoredMatrices& operand, Index item) const {
    return broadcastIndex(item, batch, operand.batch);
  }
  Index kvHeadOf(Index head) const { return head / (heads / kvHeads); }

  /// Where term `k` of a sum lies. `site.item` is the operand's own.
  Index indexInA(const Site& site, Index k) const {
    return a.index(site.item, site.row, site.head * depth + k);
  }
  /// Here `site.head` is the key/value head.
  Index indexInB(const Site& site, Index k) const {
    return cutsRows ? b.index(site.item, site.head * depth + k, site.column)
                    : b.index(site.item, k, site.head * columns + site.column);
  }

  StoredMatrices a, b;
  Index kvHeads;
  Index depth = 0;  ///< Of one head.
  bool cutsRows = true;
};

}  // namespace matlens
