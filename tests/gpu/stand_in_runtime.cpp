#include <cuda_runtime_api.h>

#include <cstring>
#include <map>

#include "tests/gpu/stand_in_memory.h"

namespace matlens::test {
namespace {

std::map<const std::byte*, Index> allocations;
double now = 0;

cudaError_t refuse(const char* reason) {
  standIn().refusals.emplace_back(reason);
  return cudaErrorInvalidValue;
}

}  // namespace

StandIn& standIn() {
  static StandIn state;
  return state;
}

bool isOnDevice(const void* address, Index bytes) {
  const auto* first = static_cast<const std::byte*>(address);
  const auto next = allocations.upper_bound(first);
  return next != allocations.begin() &&
         first - std::prev(next)->first + bytes <= std::prev(next)->second;
}

void spend(double seconds) { now += seconds; }

}  // namespace matlens::test

using namespace matlens;
using namespace matlens::test;

struct CUevent_st {
  double time = -1;
};

const char* cudaGetErrorString(cudaError_t error) {
  return error == cudaErrorMemoryAllocation ? "out of memory" : "invalid argument";
}
cudaError_t cudaGetLastError() { return cudaSuccess; }
cudaError_t cudaDeviceSynchronize() { return cudaSuccess; }

cudaError_t cudaGetDeviceCount(int* count) {
  if (!standIn().hasDriver) return cudaErrorInsufficientDriver;
  *count = standIn().devices;
  return *count > 0 ? cudaSuccess : cudaErrorNoDevice;
}

cudaError_t cudaSetDevice(int device) {
  standIn().device = device;
  return device < standIn().devices ? cudaSuccess : cudaErrorInvalidDevice;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* prop, int device) {
  *prop = {.name = "Stand-in"};
  prop->totalGlobalMem = standIn().memory;
  prop->l2CacheSize = 1 << 16;
  return device < standIn().devices ? cudaSuccess : cudaErrorInvalidDevice;
}

cudaError_t cudaMemGetInfo(size_t* free, size_t* total) {
  *total = standIn().memory;
  *free = standIn().memory - standIn().liveBytes;
  return cudaSuccess;
}

cudaError_t cudaMalloc(void** devPtr, size_t size) {
  const auto bytes = static_cast<Index>(size);
  if (standIn().liveBytes + bytes > standIn().memory) return cudaErrorMemoryAllocation;
  *devPtr = ::operator new(size, std::align_val_t{256});
  std::memset(*devPtr, 0x7f, std::min<size_t>(size, 1 << 18));  // Fresh memory is not zero.
  allocations[static_cast<std::byte*>(*devPtr)] = bytes;
  standIn().liveBytes += bytes;
  return cudaSuccess;
}

cudaError_t cudaFree(void* devPtr) {
  const auto entry = allocations.extract(static_cast<std::byte*>(devPtr));
  if (!entry) return refuse("freed what was not allocated");
  standIn().liveBytes -= entry.mapped();
  ::operator delete(devPtr, std::align_val_t{256});
  return cudaSuccess;
}

cudaError_t cudaMemcpy(void* dst, const void* src, size_t count, cudaMemcpyKind kind) {
  const auto bytes = static_cast<Index>(count);
  if (isOnDevice(dst, bytes) == (kind == cudaMemcpyDeviceToHost) ||
      isOnDevice(src, bytes) == (kind == cudaMemcpyHostToDevice)) {
    return refuse("a copy has the wrong direction or size");
  }
  std::memcpy(dst, src, count);
  return cudaSuccess;
}

cudaError_t cudaMemcpyAsync(void* dst, const void* src, size_t count, cudaMemcpyKind kind,
                            cudaStream_t /*stream*/) {
  return cudaMemcpy(dst, src, count, kind);
}

cudaError_t cudaMemsetAsync(void* devPtr, int value, size_t count, cudaStream_t /*stream*/) {
  if (!isOnDevice(devPtr, static_cast<Index>(count))) return refuse("a fill leaves its allocation");
  std::memset(devPtr, value, count);
  standIn().clearedBytes += static_cast<Index>(count);
  spend(1);
  return cudaSuccess;
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  *event = new CUevent_st;
  ++standIn().liveHandles;
  return cudaSuccess;
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  delete event;
  --standIn().liveHandles;
  return cudaSuccess;
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t /*stream*/) {
  event->time = now;
  return cudaSuccess;
}

cudaError_t cudaEventSynchronize(cudaEvent_t /*event*/) { return cudaSuccess; }

cudaError_t cudaEventElapsedTime(float* ms, cudaEvent_t start, cudaEvent_t end) {
  if (start->time < 0 || end->time < 0) return refuse("an event was not recorded");
  *ms = static_cast<float>((end->time - start->time) * 1e3);
  return cudaSuccess;
}
