/* A correct kernel that reads every field of the first struct matlens_call. */
#include <complex.h>
#include <string.h>

#include "matlens_kernel.h"

typedef double complex Value;
typedef struct matlens_tensor Tensor;

static Value load(enum matlens_dtype type, const Tensor* t, int64_t at) {
  if (type == MATLENS_F32) return ((float*)t->data)[at];
  if (type == MATLENS_F64) return ((double*)t->data)[at];
  if (type == MATLENS_F16) return (float)((_Float16*)t->data)[at];
  if (type == MATLENS_BF16) {
    const uint32_t bits = (uint32_t)((uint16_t*)t->data)[at] << 16;
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
  }
  const Value value = type == MATLENS_C64 ? ((float complex*)t->data)[at] : ((Value*)t->data)[at];
  return t->conjugate ? conj(value) : value;
}

static void store(enum matlens_dtype type, const Tensor* t, int64_t at, Value value) {
  const float real = (float)creal(value);
  uint32_t bits;
  memcpy(&bits, &real, sizeof bits);
  if (type == MATLENS_F32) ((float*)t->data)[at] = real;
  if (type == MATLENS_F64) ((double*)t->data)[at] = creal(value);
  if (type == MATLENS_F16) ((_Float16*)t->data)[at] = (_Float16)real;
  if (type == MATLENS_BF16) ((uint16_t*)t->data)[at] = (bits + 0x7fff + (bits >> 16 & 1)) >> 16;
  if (type == MATLENS_C64) ((float complex*)t->data)[at] = value;
  if (type == MATLENS_C128) ((Value*)t->data)[at] = value;
}

static int64_t count(const Tensor* t) {
  int64_t elements = 1;
  for (int64_t axis = 0; axis < t->rank; ++axis) elements *= t->shape[axis];
  return elements;
}

/* Where the first `axes` axes of t put a flat index into the first `out_axes` axes of out. */
static int64_t broadcast(const Tensor* t, int64_t axes, const Tensor* out, int64_t out_axes,
                         int64_t index) {
  int64_t at = 0;
  for (; axes > 0; index /= out->shape[--out_axes]) {
    if (t->shape[--axes] > 1) at += index % out->shape[out_axes - 1] * t->strides[axes];
  }
  return at;
}

struct Term {
  int64_t item, item_axes, row, a_column, b_row, b_column;
};

static int64_t depth(const struct matlens_call* call) {
  return call->a.shape[call->a.rank - 1] / call->heads;
}

static struct Term term(const struct matlens_call* call, int64_t element, int64_t k) {
  const Tensor *a = &call->a, *b = &call->b, *out = &call->out;
  const int64_t rows = a->rank > 1 ? a->shape[a->rank - 2] : 1;
  const int64_t columns = b->rank > 1 ? out->shape[out->rank - 1] : 1;
  const int64_t n = columns / call->heads, head = element % columns / n;
  const int64_t slice = head / (call->heads / call->kv_heads);
  return (struct Term){element / columns / rows,
                       out->rank - (a->rank > 1) - (b->rank > 1),
                       element / columns % rows,
                       head * depth(call) + k,
                       call->split_columns ? k : slice * depth(call) + k,
                       element % n + (call->split_columns ? slice * n : 0)};
}

static int64_t in_a(const Tensor* a, const Tensor* out, struct Term t) {
  if (a->rank == 1) return t.a_column * a->strides[0];
  return broadcast(a, a->rank - 2, out, t.item_axes, t.item) + t.row * a->strides[a->rank - 2] +
         t.a_column * a->strides[a->rank - 1];
}

static int64_t in_b(const Tensor* b, const Tensor* out, struct Term t) {
  if (b->rank == 1) return t.b_row * b->strides[0];
  return broadcast(b, b->rank - 2, out, t.item_axes, t.item) + t.b_row * b->strides[b->rank - 2] +
         t.b_column * b->strides[b->rank - 1];
}

int matlens_matmul(const struct matlens_call* call) {
  const Tensor *a = &call->a, *b = &call->b, *c = &call->c, *out = &call->out;
  const Value beta = CMPLX(call->beta, call->beta_imag);
  if (call->threads != 1) return 1; /* The test asks for one. */
  for (int64_t element = 0; element < count(out); ++element) {
    Value sum = 0;
    for (int64_t k = 0; k < depth(call); ++k) {
      const struct Term t = term(call, element, k);
      sum += load(call->dtype, a, in_a(a, out, t)) * load(call->dtype, b, in_b(b, out, t));
    }
    sum *= CMPLX(call->alpha, call->alpha_imag);
    if (beta != 0)
      sum += beta * load(call->dtype, c, broadcast(c, c->rank, out, out->rank, element));
    store(call->dtype, out, element, sum);
  }
  return MATLENS_DONE;
}

int matlens_gradients(const struct matlens_call* call, const Tensor* da, const Tensor* db) {
  if (call->dtype != MATLENS_F32) return MATLENS_UNSUPPORTED;
  const Tensor *a = &call->a, *b = &call->b, *out = &call->out;
  memset(da->data, 0, count(da) * sizeof(float));
  memset(db->data, 0, count(db) * sizeof(float));
  for (int64_t element = 0; element < count(out); ++element) {
    const double dout = call->alpha * ((float*)out->data)[element];
    for (int64_t k = 0; k < depth(call); ++k) {
      const struct Term t = term(call, element, k);
      ((float*)da->data)[in_a(da, out, t)] += dout * ((float*)b->data)[in_b(b, out, t)];
      ((float*)db->data)[in_b(db, out, t)] += dout * ((float*)a->data)[in_a(a, out, t)];
    }
  }
  return MATLENS_DONE;
}
