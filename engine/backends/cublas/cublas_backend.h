#pragma once

#include "engine/backends/backend.h"

namespace matlens {
namespace cublas {

/// The part that links CUDA, loaded only when it is needed.
struct CudaModule {
  Result<std::string> (*probe)(const GpuOptions& options);
  Result<std::unique_ptr<Execution>> (*prepare)(const Job& job);
};

Result<const CudaModule*> loadCudaModule();

}  // namespace cublas

Backend cublasBackend(Result<const cublas::CudaModule*> (*load)() = cublas::loadCudaModule);

}  // namespace matlens
