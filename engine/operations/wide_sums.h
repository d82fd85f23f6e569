#pragma once

#include <vector>

#include "engine/core/shape.h"

namespace matlens {

/// The running sums of a row-major block of the reference.
struct WideSums {
  Index rows = 0, columns = 0;
  bool doubleDouble = false;
  bool withMagnitudes = false;
  std::vector<double> high;       ///< The plain float64 sum, which keeps infinities.
  std::vector<double> low;        ///< All its rounding errors, if `doubleDouble`.
  std::vector<double> magnitude;  ///< Σ|term|, if `withMagnitudes`.
  std::vector<double> peak;       ///< The largest |high| so far, if `withMagnitudes`.

  void clear(Index newRows, Index newColumns);
  /// Adds the product of row-major `a` [rows, depth] and `b` [depth, columns].
  void addProduct(const double* a, const double* b, Index depth);
};

}  // namespace matlens
