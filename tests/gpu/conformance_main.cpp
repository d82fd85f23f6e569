// The conformance set on a real GPU. It needs no Qt. Its one optional argument is the GPU's number.

#include <iostream>

#include "engine/backends/cublas/cublas_backend.h"
#include "engine/core/number_text.h"
#include "tests/gpu/conformance.h"

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape)
  using namespace matlens;
  const Backend backend = cublasBackend();
  const Result<Index> gpu = parseInteger(argc > 1 ? argv[1] : "0", 0, maxGpuNumber);
  const auto device = gpu.and_then(
      [&](Index number) { return backend.probe({.gpu = {static_cast<int>(number)}}); });
  std::cout << (device ? *device : device.error().message) << '\n' << std::flush;
  if (!device) return 3;
  return test::checkConformance(backend, test::Scale::Device, static_cast<int>(*gpu)) ? 0 : 1;
}
