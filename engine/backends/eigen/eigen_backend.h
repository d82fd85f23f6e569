#pragma once

#include "engine/backends/kernel_call.h"

namespace matlens {

/// One Eigen product per matrix, as most runtimes do it.
Backend eigenBackend();

struct EigenModule {
  const char* version;
  /// The product has one row axis and one column axis, and is not empty.
  void (*multiply)(const KernelCall& call, const Product& product, int threads);
};

}  // namespace matlens
