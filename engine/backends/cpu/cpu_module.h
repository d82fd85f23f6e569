#pragma once

#include "engine/backends/cpu/schedule.h"
#include "engine/backends/kernel_call.h"

namespace matlens::cpu {

struct Module {
  Geometry geometry;
  /// `scratch` holds Schedule::scratchPerThread elements for each thread.
  void (*multiply)(const KernelCall& call, const Schedule& schedule, std::byte* scratch);
};

/// Schedules a job for one module.
Result<std::unique_ptr<Execution>> prepare(const Job& job, const Module& module);

}  // namespace matlens::cpu
