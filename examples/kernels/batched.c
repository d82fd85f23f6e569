/* A correct kernel in the full form: float32 with broadcast batches, vectors and any strides. */
#include "matlens_kernel.h"

/* Where one batch item of an operand starts. Batch axes align from the right. */
static const float* item_of(const struct matlens_tensor* operand, const int64_t* batch,
                            int64_t batch_rank, int64_t item) {
  const float* start = operand->data;
  for (int64_t axis = operand->rank - 3; axis >= 0; --axis) {
    const int64_t size = batch[--batch_rank];
    if (operand->shape[axis] != 1) start += item % size * operand->strides[axis];
    item /= size;
  }
  return start;
}

int matlens_matmul(const struct matlens_call* call) {
  if (call->dtype != MATLENS_F32 || call->heads != 1 || call->alpha != 1 || call->c.data) {
    return MATLENS_UNSUPPORTED;
  }
  const struct matlens_tensor *a = &call->a, *b = &call->b;
  /* A vector is one row of A, or one column of B. */
  const int64_t k = a->shape[a->rank - 1];
  const int64_t m = a->rank > 1 ? a->shape[a->rank - 2] : 1;
  const int64_t n = b->rank > 1 ? b->shape[b->rank - 1] : 1;
  const int64_t a_row = a->rank > 1 ? a->strides[a->rank - 2] : 0;
  const int64_t a_term = a->strides[a->rank - 1];
  const int64_t b_term = b->strides[b->rank > 1 ? b->rank - 2 : 0];
  const int64_t b_column = b->strides[b->rank - 1];

  const int64_t batch_rank = call->out.rank - (a->rank > 1) - (b->rank > 1);
  int64_t items = 1;
  for (int64_t axis = 0; axis < batch_rank; ++axis) items *= call->out.shape[axis];

  float* out = call->out.data;
  for (int64_t item = 0; item < items; ++item) {
    const float* x = item_of(a, call->out.shape, batch_rank, item);
    const float* y = item_of(b, call->out.shape, batch_rank, item);
    for (int64_t i = 0; i < m; ++i) {
      for (int64_t j = 0; j < n; ++j) {
        float sum = 0;
        for (int64_t p = 0; p < k; ++p)
          sum += x[i * a_row + p * a_term] * y[p * b_term + j * b_column];
        *out++ = sum;
      }
    }
  }
  return MATLENS_DONE;
}
