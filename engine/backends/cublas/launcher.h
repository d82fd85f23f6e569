#pragma once

#include <functional>

#include "engine/backends/cublas/cuda_support.h"

namespace matlens::cublas {

/// Queues work on the default stream, and does nothing else: all set-up is behind it.
using Launch = std::function<Result<void>()>;

/// The tensors on the device, and the means to turn calls on them into launches.
struct Device {
  DType dtype = DType::F32;
  std::array<DeviceMemory, 6> sources;  ///< By Source.
  DeviceMemory out;
  DeviceMemory workspace;
  Owned<cublasHandle_t, cublasDestroy> blas;
  Owned<cublasLtHandle_t, cublasLtDestroy> lt;

  struct Addresses {
    std::byte* first;
    std::byte* second;
    std::byte* out;
  };
  Addresses addresses(const Call& call, Offsets at) const;
  DeviceMemory& source(Source which) { return sources[static_cast<size_t>(which)]; }
};

/// The device and the calls must outlive the launches.
Result<Launch> bindCalls(const Device& device, const std::vector<Call>& calls);

/// The same calls through cuBLASLt, once for each algorithm that it suggests. There may be none.
std::vector<Launch> bindLtCalls(const Device& device, const std::vector<Call>& calls,
                                bool narrowReductions);

}  // namespace matlens::cublas
