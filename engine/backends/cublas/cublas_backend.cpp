#include "engine/backends/cublas/cublas_backend.h"

#include "engine/platform/module.h"

namespace matlens {

Result<const cublas::CudaModule*> cublas::loadCudaModule() {
  if (!hasModule("cublas")) {
    return fail(ErrorCode::Unavailable,
                "This build has no CUDA support: build it where the CUDA toolkit, 12 or later, is "
                "installed.");
  }
  // Asked first, because it spares loading hundreds of megabytes of cuBLAS for nothing.
  if (!canLoadLibrary("libcuda.so.1"))
    return fail(ErrorCode::Unavailable, "No NVIDIA driver was found.");
  const Result<const void*> table = loadModule("cublas");
  if (!table)
    return fail(ErrorCode::Unavailable, "The CUDA libraries did not load: {}.",
                table.error().message);
  return static_cast<const CudaModule*>(*table);
}

Backend cublasBackend(Result<const cublas::CudaModule*> (*load)()) {
  return {"cublas", "GPU, cuBLAS",
          [load](const RunOptions& options) {
            return load().and_then(
                [&](const cublas::CudaModule* module) { return module->probe(options.gpu); });
          },
          [load](const Job& job) {
            return load().and_then(
                [&](const cublas::CudaModule* module) { return module->prepare(job); });
          }};
}

}  // namespace matlens
