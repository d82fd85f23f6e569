#include "engine/verify/wide_sums.h"

#include <algorithm>
#include <cmath>

#include "engine/platform/processor.h"

namespace matlens {
namespace {

template <bool DoubleDouble, bool WithMagnitudes>
[[gnu::always_inline]] inline void addRow(double a, const double* __restrict b, Index columns,
                                          double* __restrict high, double* __restrict low,
                                          double* __restrict magnitude, double* __restrict peak) {
  for (Index j = 0; j < columns; ++j) {
    const double term = a * b[j];
    const double sum = high[j] + term;
    if constexpr (DoubleDouble) {
      // What the product and the sum each lost, both exactly.
      const double kept = sum - high[j];
      low[j] += std::fma(a, b[j], -term) + ((high[j] - (sum - kept)) + (term - kept));
    }
    if constexpr (WithMagnitudes) {
      magnitude[j] += std::abs(term);
      peak[j] = std::max(peak[j], std::abs(sum));
    }
    high[j] = sum;
  }
}

template <bool DoubleDouble, bool WithMagnitudes>
[[gnu::always_inline]] inline void addBlock(WideSums& sums, const double* a, const double* b,
                                            Index depth) {
  const Index columns = sums.columns;
  for (Index i = 0; i < sums.rows; ++i) {
    const Index row = i * columns;
    for (Index k = 0; k < depth; ++k) {
      addRow<DoubleDouble, WithMagnitudes>(a[i * depth + k], b + k * columns, columns,
                                           &sums.high[row], &sums.low[row], &sums.magnitude[row],
                                           &sums.peak[row]);
    }
  }
}

MATLENS_ALSO_FOR_FMA void add(WideSums& sums, const double* a, const double* b, Index depth) {
  if (sums.doubleDouble && sums.withMagnitudes) {
    addBlock<true, true>(sums, a, b, depth);
  } else if (sums.doubleDouble) {
    addBlock<true, false>(sums, a, b, depth);
  } else if (sums.withMagnitudes) {
    addBlock<false, true>(sums, a, b, depth);
  } else {
    addBlock<false, false>(sums, a, b, depth);
  }
}

}  // namespace

void WideSums::clear() {
  for (auto* values : {&high, &low, &magnitude, &peak}) values->assign(rows * columns, 0.0);
}

void WideSums::addProduct(const double* a, const double* b, Index depth) {
  add(*this, a, b, depth);
}

}  // namespace matlens
