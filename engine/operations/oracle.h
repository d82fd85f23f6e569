#pragma once

#include <span>

#include "engine/operations/product/matmul.h"

namespace matlens {

/// An element of Out. The column counts from the start of its head.
struct Site {
  Index item, head, row, column;
};

/// Neighbouring elements of one item and head.
struct Tile : Site {
  Index rows = 1, columns = 1;
};

/// How Out divides into items, rows and heads, which lie side by side along its last axis.
struct OutputGrid {
  Shape batch;
  Shape shape;
  Index heads = 1;
  Index rows = 0, columns = 0;                   ///< Of one head.
  bool hasRowAxis = true, hasColumnAxis = true;  ///< A vector operand leaves none.

  Site siteOf(Index element) const;
  Index elementAt(const Site& site) const {
    return ((site.item * rows + site.row) * heads + site.head) * columns + site.column;
  }
};

/// The flat index in `own` that broadcasts to flat index `index` of `whole`.
Index broadcastIndex(Index index, std::span<const Index> whole, std::span<const Index> own);

/// `count` terms of a sum, `step` apart.
struct TermRange {
  Index first = 0, count = 0, step = 1;
};

/// All that the judge knows of an operation: each element of Out is epilogue(Σ a·b) over `depth`
/// terms, and an Oracle says which values meet in them.
///
/// It is the deliberate second implementation: it has its own index arithmetic and shares nothing
/// with the planner or the kernels, so a fault there cannot hide in both.
class Oracle {
 public:
  virtual ~Oracle() = default;

  /// The left factors of a tile's rows, as a row-major [rows, count]. Like `readRight`, it
  /// conjugates as asked, and a complex value fills two doubles.
  virtual void readLeft(const Tile& tile, TermRange terms, double* parts) const = 0;
  /// The right factors of its columns, as a row-major [count, columns].
  virtual void readRight(const Tile& tile, TermRange terms, double* parts) const = 0;

  /// The product whose layout the catalogue of faults may get wrong, if this is one.
  virtual const Matmul* asMatmul() const { return nullptr; }
  /// A value of that product by its flat index, not conjugated.
  virtual Value storedValue(Role role, Index index) const;

  Index parts() const { return traits(dtype).parts; }
  /// A complex sum of K terms is worked as two real sums of 2K terms.
  Index termCount() const { return depth * parts(); }

  OutputGrid grid;
  Index depth = 0;
  DType dtype = DType::F32;  ///< Holds both factors, and decides the type of sums.
  Epilogue epilogue;
  Operands operands;  ///< Where the left factors, the right factors and C come from.

 protected:
  /// Widens `count` values, `stride` apart, as `readLeft` and `readRight` give them.
  void read(const Tensor& tensor, bool conjugate, Index first, Index stride, Index count,
            double* parts) const;
};

}  // namespace matlens
