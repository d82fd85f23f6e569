#pragma once

#include "engine/backends/backend.h"
#include "engine/backends/cpu/cpu_module.h"

namespace matlens {

/// Matlens's own kernels. docs/performance.md describes their routes.
Backend cpuBackend();

namespace cpu {

/// A module, and what this processor lets it do.
struct Kernels {
  const KernelModule* module;
  InstructionSet isa;
};

/// Those of the level that the options choose.
Result<Kernels> loadKernels(const RunOptions& options);

/// Whether the module's AMX route gets small products of both 16-bit types exactly right.
bool provesAmx(const KernelModule& module);

/// Takes the route that comes at `rank` in the cost model's ranking, and fails past the last.
Result<std::unique_ptr<Execution>> prepare(const Job& job, const Kernels& kernels, size_t rank = 0);

}  // namespace cpu
}  // namespace matlens
