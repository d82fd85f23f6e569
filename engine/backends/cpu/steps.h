#pragma once

#include <atomic>
#include <functional>

#include "engine/backends/cpu/schedule.h"
#include "engine/backends/kernel_call.h"

namespace matlens::cpu {

/// A scheduled product, and all that its steps point to.
struct Work {
  Work(const KernelModule& kernels, const KernelCall& operands, Schedule chosen);

  const KernelModule& module;
  KernelCall call;  ///< With its operands swapped if the schedule's are.
  Schedule schedule;
  ShuffleTable shuffles{};
  /// Infinity does not split in two, so a product of split float16 that meets it must be redone.
  mutable std::atomic<bool> metNan = false;
};

/// Returns whether to go on.
using StepSink = std::function<bool(const KernelStep&)>;

/// Makes the steps of the tasks from `begin` to `end`, in order, for a thread with this scratch
/// memory. Returns whether the sink took them all.
bool makeSteps(const Work& work, Index begin, Index end, std::byte* scratch, const StepSink& sink);

}  // namespace matlens::cpu
