/* What a shared library defines so that Matlens can test and time it. Plain C; link to nothing.
 *
 *     cc -O2 -shared -fPIC kernel.c -o kernel.so
 *     matlens-cli sweep --kernel kernel.so
 *
 * Define matlens_gemm or matlens_matmul. All pointers are to host memory. Every tensor starts on a
 * 256-byte boundary, sizes may be 0, and outputs start with arbitrary contents. */
#ifndef MATLENS_KERNEL_H
#define MATLENS_KERNEL_H

#include <stdint.h>

#define MATLENS_EXPORT __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

/* The simple form: out[m][n] = a[m][k] * b[k][n], all float32, row-major and contiguous.
 * Given a batch, Matlens calls it once for each item. */
MATLENS_EXPORT void matlens_gemm(int64_t m, int64_t n, int64_t k, const float* a, const float* b,
                                 float* out);

/* The full form follows. It is the one that is used if a library defines both. */

enum matlens_dtype {
  MATLENS_F32,
  MATLENS_F64,
  MATLENS_F16,
  MATLENS_BF16,
  MATLENS_C64,
  MATLENS_C128
};

struct matlens_tensor {
  void* data;
  int64_t rank;
  const int64_t* shape;
  const int64_t* strides; /* In elements. A transpose has already swapped the last two axes. */
  int32_t conjugate;      /* Use the conjugate of each element; set only for complex types. */
};

/* out = alpha * a * b + beta * c, with NumPy's rules for batch axes and vectors. A sweep leaves
 * the fields after `threads` neutral, and the type float32, unless it is asked to vary them. */
struct matlens_call {
  struct matlens_tensor a, b;
  struct matlens_tensor out; /* Row-major and contiguous. */
  int32_t threads;           /* As many as Matlens's own back ends get. */

  enum matlens_dtype dtype; /* Of every tensor. */
  double alpha, alpha_imag;
  double beta, beta_imag;  /* 0 if there is no c. With 0, c must not be read. */
  struct matlens_tensor c; /* Broadcasts to out. Its data is NULL if there is none. */

  /* Head h multiplies its share of a's columns by slice h / (heads / kv_heads) of b, and the
   * results stand side by side. The slices are of b's rows, or else of its columns. */
  int64_t heads, kv_heads;
  int32_t split_columns;
};

/* Any other value that a function returns is reported as a failure. */
enum matlens_status { MATLENS_DONE = 0, MATLENS_UNSUPPORTED = -1 /* The case is skipped. */ };

MATLENS_EXPORT int matlens_matmul(const struct matlens_call* call);

/* For `--with gradients`. Here call->out holds the gradient of Out, and is only read. Write the
 * gradients of a and b, which have their shapes and are row-major and contiguous. */
MATLENS_EXPORT int matlens_gradients(const struct matlens_call* call,
                                     const struct matlens_tensor* da,
                                     const struct matlens_tensor* db);

#ifdef __cplusplus
}
#endif

#endif
