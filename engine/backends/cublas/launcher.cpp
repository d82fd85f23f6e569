#include "engine/backends/cublas/launcher.h"

namespace matlens::cublas {
namespace {

struct BoundCall {
  const Call* call;
  ScaleFactor alpha, beta;
};

template <class T, class Gemv>
cublasStatus_t callGemv(Gemv gemv, const Device& device, const BoundCall& bound,
                        Device::Addresses at) {
  const Call& call = *bound.call;
  return gemv(device.blas.get(), operation(call.first.op), call.storedRows(), call.storedColumns(),
              static_cast<const T*>(bound.alpha.data()), reinterpret_cast<const T*>(at.first),
              call.first.leading, reinterpret_cast<const T*>(at.second), call.increment(),
              static_cast<const T*>(bound.beta.data()), reinterpret_cast<T*>(at.out), 1);
}

cublasStatus_t launch(const Device& device, const BoundCall& bound, Offsets at,
                      const DeviceMemory& table) {
  const Call& c = *bound.call;
  cublasHandle_t handle = device.blas.get();
  const cudaDataType type = dataType(device.dtype);
  const cublasOperation_t opFirst = operation(c.first.op);
  const cublasOperation_t opSecond = operation(c.second.op);
  const cublasComputeType_t compute = computeType(c.compute);
  const void* alpha = bound.alpha.data();
  const void* beta = bound.beta.data();
  if (c.routine == Routine::PointerBatched) {
    void** first = reinterpret_cast<void**>(table.data()) + at.out;
    const Index count = totalSize(c.pointers);
    return cublasGemmBatchedEx_64(handle, opFirst, opSecond, c.m, c.n, c.k, alpha, first, type,
                                  c.first.leading, first + count, type, c.second.leading, beta,
                                  first + 2 * count, type, c.leadingOut, c.items, compute,
                                  CUBLAS_GEMM_DEFAULT);
  }
  const Device::Addresses to = device.addresses(c, at);
  if (c.routine == Routine::StridedBatched) {
    return cublasGemmStridedBatchedEx_64(
        handle, opFirst, opSecond, c.m, c.n, c.k, alpha, to.first, type, c.first.leading,
        c.stride.b, to.second, type, c.second.leading, c.stride.a, beta, to.out, type, c.leadingOut,
        c.stride.out, c.items, compute, CUBLAS_GEMM_DEFAULT);
  }
  if (c.routine == Routine::Gemm) {
    return cublasGemmEx_64(handle, opFirst, opSecond, c.m, c.n, c.k, alpha, to.first, type,
                           c.first.leading, to.second, type, c.second.leading, beta, to.out, type,
                           c.leadingOut, compute, CUBLAS_GEMM_DEFAULT);
  }
  switch (device.dtype) {
    case DType::F64:
      return callGemv<double>(cublasDgemv_64, device, bound, to);
    case DType::C64:
      return callGemv<cuComplex>(cublasCgemv_64, device, bound, to);
    case DType::C128:
      return callGemv<cuDoubleComplex>(cublasZgemv_64, device, bound, to);
    default:
      return callGemv<float>(cublasSgemv_64, device, bound, to);
  }
}

/// The three pointer arrays, one after the other.
Result<void> uploadPointers(const Device& device, const Call& call, DeviceMemory& table) {
  constexpr Index entry = sizeof(void*);
  constexpr Index chunk = 1 << 16;
  const Index count = totalSize(call.pointers);
  MATLENS_CHECK(table.allocate(3 * count * entry));
  for (Index begin = 0; begin < count; begin += chunk) {
    std::array<std::vector<const void*>, 3> arrays;
    for (Index item = begin; item < std::min(begin + chunk, count); ++item) {
      const auto [first, second, out] = device.addresses(call, offsetsAt(call.pointers, item));
      arrays[0].push_back(first);
      arrays[1].push_back(second);
      arrays[2].push_back(out);
    }
    for (Index i = 0; i < 3; ++i) {
      MATLENS_CHECK(table.upload(static_cast<const void*>(arrays[i].data()),
                                 std::ssize(arrays[i]) * entry, (i * count + begin) * entry));
    }
  }
  return {};
}

}  // namespace

Device::Addresses Device::addresses(const Call& call, Offsets at) const {
  const Offsets bytes = at * traits(dtype).bytes;
  return {sources[static_cast<size_t>(call.first.source)].data() + bytes.b,
          sources[static_cast<size_t>(call.second.source)].data() + bytes.a,
          (call.target ? sources[static_cast<size_t>(*call.target)] : out).data() + bytes.out};
}

Result<Launch> bindCalls(const Device& device, const std::vector<Call>& calls) {
  const auto table = std::make_shared<DeviceMemory>();
  if (!calls.empty() && calls[0].routine == Routine::PointerBatched)
    MATLENS_CHECK(uploadPointers(device, calls[0], *table));
  std::vector<BoundCall> bound;
  for (const Call& call : calls) {
    bound.push_back(
        {&call, {call.alpha, device.dtype, call.compute}, {call.beta, device.dtype, call.compute}});
  }
  return [&device, table, bound]() -> Result<void> {
    for (const BoundCall& each : bound) {
      for (Index step = 0; step < totalSize(each.call->loop); ++step) {
        MATLENS_CHECK(
            check(launch(device, each, each.call->start + offsetsAt(each.call->loop, step), *table),
                  "multiplying"));
      }
    }
    return {};
  };
}

}  // namespace matlens::cublas
