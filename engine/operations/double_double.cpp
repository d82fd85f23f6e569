#include "engine/operations/double_double.h"

#include <algorithm>
#include <cmath>

namespace matlens {
namespace {

[[gnu::always_inline]] inline void addRow(double a, const double* __restrict b, Index columns,
                                          double* __restrict high, double* __restrict low,
                                          double* __restrict magnitude, double* __restrict peak) {
  for (Index j = 0; j < columns; ++j) {
    const double term = a * b[j];
    const double sum = high[j] + term;
    // What the product and the sum each lost, both exactly.
    const double kept = sum - high[j];
    low[j] += std::fma(a, b[j], -term) + ((high[j] - (sum - kept)) + (term - kept));
    magnitude[j] += std::abs(term);
    peak[j] = std::max(peak[j], std::abs(sum));
    high[j] = sum;
  }
}

MATLENS_ALSO_FOR_WIDE_VECTORS void add(WideSums& sums, const double* a, const double* b,
                                       Index depth) {
  const Index columns = sums.columns;
  for (Index i = 0; i < sums.rows; ++i) {
    const Index row = i * columns;
    for (Index k = 0; k < depth; ++k) {
      addRow(a[i * depth + k], b + k * columns, columns, &sums.high[row], &sums.low[row],
             &sums.magnitude[row], &sums.peak[row]);
    }
  }
}

}  // namespace

void addInDoubleDouble(WideSums& sums, const double* a, const double* b, Index depth) {
  add(sums, a, b, depth);
}

}  // namespace matlens
