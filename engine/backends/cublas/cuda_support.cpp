#include "engine/backends/cublas/cuda_support.h"

#include "engine/core/text.h"

namespace matlens::cublas {

Result<void> check(cudaError_t status, std::string_view doing) {
  if (status == cudaSuccess) return {};
  cudaGetLastError();  // Or the next, unrelated call would report it again.
  return fail(ErrorCode::Unavailable, "CUDA failed while {}: {}.", doing,
              cudaGetErrorString(status));
}

Result<void> check(cublasStatus_t status, std::string_view doing) {
  if (status == CUBLAS_STATUS_SUCCESS) return {};
  return fail(ErrorCode::Unavailable, "cuBLAS failed while {}: {}.", doing,
              cublasGetStatusString(status));
}

Result<void> DeviceMemory::allocate(Index bytes) {
  bytes_ = bytes;
  if (bytes == 0) return {};
  return make(memory_, "allocating " + formatBytes(static_cast<double>(bytes)),
              [&](void** memory) { return cudaMalloc(memory, bytes); });
}

Result<void> DeviceMemory::upload(const void* from, Index bytes, Index offset) const {
  if (bytes == 0) return {};
  MATLENS_CHECK(
      check(cudaMemcpy(data() + offset, from, bytes, cudaMemcpyHostToDevice), "uploading"));
  return check(cudaDeviceSynchronize(), "uploading");
}

cudaDataType dataType(DType type) {
  constexpr std::array types{CUDA_R_32F,  CUDA_R_64F, CUDA_R_16F,
                             CUDA_R_16BF, CUDA_C_32F, CUDA_C_64F};
  return types[static_cast<size_t>(type)];
}

cublasOperation_t operation(Op op) {
  return std::array{CUBLAS_OP_N, CUBLAS_OP_T, CUBLAS_OP_C}[static_cast<size_t>(op)];
}

cublasComputeType_t computeType(Compute compute) {
  constexpr std::array types{CUBLAS_COMPUTE_16F, CUBLAS_COMPUTE_32F, CUBLAS_COMPUTE_32F_FAST_TF32,
                             CUBLAS_COMPUTE_64F};
  return types[static_cast<size_t>(compute)];
}

ScaleFactor::ScaleFactor(Value value, DType type, Compute compute) {
  Tensor(typeFor(type, compute), {}, {std::shared_ptr<void>(), bytes_.data()}).set(0, value);
}

}  // namespace matlens::cublas
