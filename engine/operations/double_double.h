#pragma once

#include "engine/operations/wide_sums.h"

/// Compiles a plain loop again for AVX with FMA and for AVX-512. One is chosen at start-up.
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
#define MATLENS_ALSO_FOR_WIDE_VECTORS __attribute__((target_clones("avx512f", "fma", "default")))
#else
#define MATLENS_ALSO_FOR_WIDE_VECTORS
#endif

namespace matlens {

/// WideSums::addProduct, keeping what each product and each sum loses. It always fills the
/// magnitudes.
void addInDoubleDouble(WideSums& sums, const double* a, const double* b, Index depth);

}  // namespace matlens
