#pragma once

#include <cublasLt.h>
#include <cublas_v2.h>
#include <cuda_runtime_api.h>

#include <memory>
#include <span>

#include "engine/backends/cublas/calls.h"

// CUDA's statuses as Results, and its handles as owners.
namespace matlens::cublas {

Result<void> check(cudaError_t status, std::string_view doing);
Result<void> check(cublasStatus_t status, std::string_view doing);

template <auto Destroy>
struct Destroyer {
  void operator()(auto handle) const { Destroy(handle); }
};
template <class Handle, auto Destroy>
using Owned = std::unique_ptr<std::remove_pointer_t<Handle>, Destroyer<Destroy>>;

/// Calls `create(&handle, args...)` and hands the handle to `owner`.
template <class Owner, class Create, class... Args>
Result<void> make(Owner& owner, std::string_view doing, Create create, Args... args) {
  typename Owner::pointer handle = nullptr;
  MATLENS_CHECK(check(create(&handle, args...), doing));
  owner.reset(handle);
  return {};
}

class DeviceMemory {
 public:
  Result<void> allocate(Index bytes);
  /// Waits until the bytes are there.
  Result<void> upload(const void* from, Index bytes, Index offset = 0) const;

  std::byte* data() const { return static_cast<std::byte*>(memory_.get()); }
  Index bytes() const { return bytes_; }

 private:
  Owned<void*, cudaFree> memory_;
  Index bytes_ = 0;
};

cudaDataType dataType(DType type);
cublasOperation_t operation(Op op);
cublasComputeType_t computeType(Compute compute);

/// Alpha or beta in the type that cuBLAS expects for a call: that of the sums, not of the tensors.
class ScaleFactor {
 public:
  ScaleFactor(Value value, DType type, Compute compute);

  static DType typeFor(DType type, Compute compute) {
    return compute == Compute::Half ? DType::F16 : traits(type).accumulator;
  }
  const void* data() const { return bytes_.data(); }

 private:
  alignas(16) std::array<std::byte, 16> bytes_{};
};

}  // namespace matlens::cublas
