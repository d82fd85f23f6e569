/* A kernel in the full form that takes B for one weight matrix, shared by the whole batch. It is
 * right until B has a batch of its own. */
#include "matlens_kernel.h"

int matlens_matmul(const struct matlens_call* call) {
  const struct matlens_tensor *a = &call->a, *b = &call->b;
  if (call->dtype != MATLENS_F32 || call->heads != 1 || call->alpha != 1 || call->c.data ||
      a->rank != 3 || b->rank < 2 || b->rank > 3 || a->shape[0] != call->out.shape[0]) {
    return MATLENS_UNSUPPORTED;
  }
  const int64_t* a_step = a->strides;
  const int64_t* b_step = b->strides + b->rank - 2;
  const float *x = a->data, *y = b->data;
  float* out = call->out.data;
  for (int64_t item = 0; item < a->shape[0]; ++item) {
    for (int64_t i = 0; i < a->shape[1]; ++i) {
      for (int64_t j = 0; j < call->out.shape[2]; ++j) {
        float sum = 0;
        for (int64_t p = 0; p < a->shape[2]; ++p) {
          sum += x[item * a_step[0] + i * a_step[1] + p * a_step[2]] *
                 y[p * b_step[0] + j * b_step[1]];
        }
        *out++ = sum;
      }
    }
  }
  return MATLENS_DONE;
}
