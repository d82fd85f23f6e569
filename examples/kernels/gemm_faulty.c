/* gemm.c without its remainder loop. It is right whenever K is a multiple of 8. */
#include "matlens_kernel.h"

enum { STEP = 8 };

void matlens_gemm(int64_t m, int64_t n, int64_t k, const float* a, const float* b, float* out) {
  for (int64_t i = 0; i < m; ++i) {
    for (int64_t j = 0; j < n; ++j) {
      float sum = 0;
      for (int64_t p = 0; p + STEP <= k; p += STEP) {
        for (int64_t q = p; q < p + STEP; ++q) sum += a[i * k + q] * b[q * n + j];
      }
      out[i * n + j] = sum;
    }
  }
}
