/* A correct kernel in the simple form. It sums eight terms at a time, and then the rest. */
#include "matlens_kernel.h"

enum { STEP = 8 };

void matlens_gemm(int64_t m, int64_t n, int64_t k, const float* a, const float* b, float* out) {
  for (int64_t i = 0; i < m; ++i) {
    for (int64_t j = 0; j < n; ++j) {
      float sum = 0;
      int64_t p = 0;
      for (; p + STEP <= k; p += STEP) {
        for (int64_t q = p; q < p + STEP; ++q) sum += a[i * k + q] * b[q * n + j];
      }
      for (; p < k; ++p) sum += a[i * k + p] * b[p * n + j];
      out[i * n + j] = sum;
    }
  }
}
