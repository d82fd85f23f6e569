#pragma once

#include "engine/plan/inference.h"

// Which cells feed which. Rows and columns are those of one batch item after its transpose.
namespace matlens {

enum class Matrix { A, B, Out };

struct Cell {
  Matrix matrix = Matrix::Out;
  Index row = 0, column = 0;

  bool operator==(const Cell&) const = default;
};

struct Region {
  Index row = 0, column = 0;
  Index rows = 0, columns = 0;

  bool isEmpty() const { return rows == 0 || columns == 0; }
  bool contains(Index r, Index c) const {
    return r >= row && r < row + rows && c >= column && c < column + columns;
  }
  bool operator==(const Region&) const = default;
};

/// The cells that take part with one cell. For a cell of Out they are the row and column of its
/// sum; for a cell of A or B, the cells that it is multiplied with and those that it feeds.
struct Trace {
  Region a, b, out;
  /// A cell of B serves a whole group of heads: `a` and `out` recur in this many heads in a row.
  Index heads = 1;

  const Region& in(Matrix matrix) const {
    return matrix == Matrix::A ? a : matrix == Matrix::B ? b : out;
  }
};

const MatrixLayout& layoutOf(const Plan& plan, Matrix matrix);
Trace trace(const Plan& plan, const Cell& cell);

/// The equal slices into which heads cut a matrix.
struct HeadBands {
  Index count = 1;
  Index size = 0;
  bool byRows = false;
  Index headsEach = 1;  ///< More than 1 where heads share a slice of B.
  Index group = 1;      ///< How many heads share each slice of B.
};

HeadBands headBands(const Plan& plan, Matrix matrix);

/// Where batch item `item` of Out begins in each tensor.
Offsets itemOffsets(const Plan& plan, Index item);

/// The batch axes that a tensor itself has.
Shape ownBatch(const Problem& problem, const Plan& plan, Matrix matrix);
/// Which of its own batch items a tensor contributes to item `item` of Out.
Index ownItem(const Problem& problem, const Plan& plan, Matrix matrix, Index item);

/// A region as NumPy would index the stored tensor: "A[0, 1, 6:12]".
std::string subscript(const Problem& problem, const Plan& plan, Matrix matrix, Index item,
                      const Region& region);

}  // namespace matlens
