/* Kernels for test_sweep.py. The environment variable FAULT chooses what is wrong. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "matlens_kernel.h"

static int has(const char* fault) { return strcmp(getenv("FAULT"), fault) == 0; }

static int64_t up(int64_t size) { return (size + 3) / 4 * 4; }

void matlens_gemm(int64_t m, int64_t n, int64_t k, const float* a, const float* b, float* out) {
  if (has("crash") && k == 17) {
    printf("last words\n");
    raise(SIGKILL);
  }
  if (has("skips-empty-sums") && k == 0) return;
  const int64_t rows = has("writes-past") ? up(m) : m;
  const int64_t terms = has("reads-past") ? up(k) : k;
  const int64_t columns = has("skips-edge") ? n / 4 * 4 : n;
  const int accumulates = has("accumulates"), narrow_index = has("16-bit-index");
  for (int64_t i = 0; i < rows; ++i) {
    for (int64_t j = 0; j < columns; ++j) {
      float sum = accumulates ? out[i * n + j] : 0;
      const int64_t row = i >= m ? 0 : narrow_index ? (uint16_t)i : i;
      /* Masking one factor is not enough: 0 times NaN is NaN. */
      for (int64_t p = 0; p < terms; ++p) sum += (p < k ? a[row * k + p] : 0) * b[p * n + j];
      out[i * n + j] = sum;
    }
  }
  if (has("writes-before") && m > 2) out[-2] = 0;
}

/* For matrices. */
int matlens_gradients(const struct matlens_call* call, const struct matlens_tensor* da,
                      const struct matlens_tensor* db) {
  const int64_t m = call->a.shape[0], k = call->a.shape[1], n = call->b.shape[1];
  const float *a = call->a.data, *b = call->b.data, *dout = call->out.data;
  float *x = da->data, *y = db->data;
  if (has("status")) return 7;
  if (!has("accumulates-gradient")) memset(x, 0, m * k * sizeof(float));
  memset(y, 0, k * n * sizeof(float));
  for (int64_t i = 0; i < m; ++i) {
    for (int64_t p = 0; p < k; ++p) {
      for (int64_t j = 0; j < n; ++j) {
        x[i * k + p] += dout[i * n + j] * b[p * n + j];
        y[p * n + j] += a[i * k + p] * dout[i * n + j];
      }
    }
  }
  return MATLENS_DONE;
}
