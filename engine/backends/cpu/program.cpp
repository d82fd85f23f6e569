#include "engine/backends/cpu/program.h"

#include <cstring>

#include "engine/core/allocation.h"
#include "engine/core/assert.h"

namespace matlens::cpu {
namespace {

/// A product of more steps than this is slow enough to hide the making of them.
constexpr size_t mostRecordedSteps = 8192;

}  // namespace

Result<std::shared_ptr<Program>> Program::make(const KernelModule& module, const KernelCall& call,
                                               Schedule schedule) {
  MATLENS_ASSERT(schedule.type == call.dtype);
  MATLENS_ASSERT(schedule.scratchPerThread() % 64 == 0);  // No two threads share a cache line.
  const Index bytes = schedule.threads * schedule.scratchPerThread();
  MATLENS_TRY(auto scratch,
              allocateBytes(bytes, /*hugePages=*/schedule.scratchPerThread() > 128 << 10));
  // AMX multiplies the padding around a block too, and drops what comes of it.
  if (schedule.tile.route == Route::Amx) std::memset(scratch.get(), 0, bytes);
  return std::make_shared<Program>(module, call, std::move(schedule), std::move(scratch));
}

Program::Program(const KernelModule& module, const KernelCall& call, Schedule schedule,
                 std::shared_ptr<std::byte> scratch)
    : work_(module, call, std::move(schedule)), scratch_(std::move(scratch)) {
  size_t count = 0;
  for (int thread = 0; thread < work_.schedule.threads; ++thread) {
    std::vector<KernelStep>& steps = recorded_.emplace_back();
    const auto record = [&](const KernelStep& step) {
      steps.push_back(step);
      return ++count < mostRecordedSteps;
    };
    if (!makeStepsOf(thread, record)) {
      recorded_.clear();
      return;
    }
  }
}

bool Program::makeStepsOf(int thread, const StepSink& sink) const {
  const Schedule& s = work_.schedule;
  return makeSteps(work_, shareStart(s.tasks(), s.threads, thread),
                   shareStart(s.tasks(), s.threads, thread + 1),
                   scratch_.get() + thread * s.scratchPerThread(), sink);
}

bool Program::run() const {
  const auto carryOut = [&](const KernelStep& step) {
    if (work_.call.progress->cancelled()) return false;
    MATLENS_ASSERT(step.kernel != nullptr && step.levels >= 1 && step.levels <= mostLoops);
    step.kernel(step);
    return true;
  };
  onThreads(work_.schedule.threads, [&](int thread) {
    if (recorded_.empty()) {
      makeStepsOf(thread, carryOut);
    } else {
      for (const KernelStep& step : recorded_[thread]) carryOut(step);
    }
  });
  return !work_.schedule.splits() || !work_.metNan.exchange(false);
}

}  // namespace matlens::cpu
