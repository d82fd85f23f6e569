#pragma once

#include <span>

#include "engine/problem/problem.h"

namespace matlens {

/// An operand's last two axes after its transpose. A vector is a row of A or a column of B.
struct MatrixView {
  MatrixView(const Operand& operand, Role role);

  Index index(Index item, Index row, Index column) const {
    return item * rows * columns + (transposed ? column * rows + row : row * columns + column);
  }
  Index columnStep() const { return transposed ? rows : 1; }

  Shape batch;
  Index rows, columns;
  bool transposed;
};

/// An element of Out. The column counts from the start of its head.
struct Site {
  Index item, head, row, column;
};

/// Which stored elements meet in each element of Out, under NumPy's rules. It is the reference's
/// own index arithmetic, and shares nothing with the planner.
struct Geometry {
  /// The shapes must multiply.
  explicit Geometry(const Problem& problem);

  Site siteOf(Index element) const;
  Index elementAt(const Site& site) const {
    return ((site.item * rows + site.row) * heads + site.head) * columns + site.column;
  }
  /// The operand's own item that feeds an item of Out.
  Index itemOf(const MatrixView& operand, Index item) const;

  /// Where term `k` of a sum lies. `site.item` is the operand's own.
  Index indexInA(const Site& site, Index k) const {
    return a.index(site.item, site.row, site.head * depth + k);
  }
  /// Here `site.head` is the key/value head.
  Index indexInB(const Site& site, Index k) const {
    return cutsRows ? b.index(site.item, site.head * depth + k, site.column)
                    : b.index(site.item, k, site.head * columns + site.column);
  }

  MatrixView a, b;
  Shape batch;
  Shape shape;  ///< Of Out.
  Index heads, kvHeads;
  Index rows = 0, columns = 0, depth = 0;  ///< Of one head.
  bool cutsRows = true;
};

/// The flat index in `own` that broadcasts to flat index `index` of `whole`.
Index broadcastIndex(Index index, std::span<const Index> whole, std::span<const Index> own);

}  // namespace matlens
