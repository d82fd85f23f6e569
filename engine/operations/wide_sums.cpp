#include "engine/operations/wide_sums.h"

#include <algorithm>
#include <cmath>

#include "engine/operations/double_double.h"

// Products of narrower numbers are exact in float64, so this file may fuse them into their sums.
namespace matlens {
namespace {

/// Adds `Terms` terms to each sum of one row, so that each sum is loaded and stored once for them.
template <int Terms, bool WithMagnitudes>
[[gnu::always_inline]] inline void addTerms(const double* __restrict a, const double* __restrict b,
                                            Index columns, double* __restrict high,
                                            double* __restrict magnitude, double* __restrict peak) {
  for (Index j = 0; j < columns; ++j) {
    for (int k = 0; k < Terms; ++k) {
      high[j] += a[k] * b[k * columns + j];
      if constexpr (WithMagnitudes) {
        magnitude[j] += std::abs(a[k]) * std::abs(b[k * columns + j]);
        peak[j] = std::max(peak[j], std::abs(high[j]));
      }
    }
  }
}

template <bool WithMagnitudes>
[[gnu::always_inline]] inline void addBlock(WideSums& sums, const double* a, const double* b,
                                            Index depth) {
  const Index columns = sums.columns;
  for (Index i = 0; i < sums.rows; ++i, a += depth) {
    double* high = &sums.high[i * columns];
    double* magnitude = &sums.magnitude[i * columns];
    double* peak = &sums.peak[i * columns];
    Index k = 0;
    for (; k + 8 <= depth; k += 8)
      addTerms<8, WithMagnitudes>(a + k, b + k * columns, columns, high, magnitude, peak);
    for (; k < depth; ++k)
      addTerms<1, WithMagnitudes>(a + k, b + k * columns, columns, high, magnitude, peak);
  }
}

MATLENS_ALSO_FOR_WIDE_VECTORS void add(WideSums& sums, const double* a, const double* b,
                                       Index depth) {
  sums.withMagnitudes ? addBlock<true>(sums, a, b, depth) : addBlock<false>(sums, a, b, depth);
}

}  // namespace

void WideSums::clear(Index newRows, Index newColumns) {
  rows = newRows;
  columns = newColumns;
  for (auto* values : {&high, &low, &magnitude, &peak}) values->assign(rows * columns, 0.0);
}

void WideSums::addProduct(const double* a, const double* b, Index depth) {
  doubleDouble ? addInDoubleDouble(*this, a, b, depth) : add(*this, a, b, depth);
}

}  // namespace matlens
