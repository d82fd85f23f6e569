#include "engine/run/limits.h"

#include <algorithm>
#include <cstring>

#include "engine/backends/cpu/cpu_backend.h"
#include "engine/backends/kernel_call.h"
#include "engine/core/allocation.h"
#include "engine/platform/memory.h"
#include "engine/platform/processor.h"
#include "engine/run/timing.h"

namespace matlens {
namespace {

constexpr double uncachedBytes = 512 << 20;  // More than the caches that one core can reach.
constexpr Index page = 4096;

/// The best sample, since a limit is what nothing disturbed.
Result<double> fastestCall(std::function<void()> compute, Progress& progress) {
  MATLENS_TRY(const Timing timing,
              measure(*hostExecution({}, std::move(compute)), {.repeats = 7}, progress));
  return timing.minimum();
}

Result<double> bandwidth(const cpu::KernelModule& module, double bytes, int threads,
                         Progress& progress) {
  const Index share = roundUp(static_cast<Index>(bytes) / threads + 1, page);
  MATLENS_TRY(const auto memory, allocateBytes(share * threads));
  MATLENS_CHECK(forEachRange(
      share * threads, 1 << 22, threads, progress,
      [&](Index begin, Index end) { std::memset(memory.get() + begin, 1, end - begin); }));
  // A small block is read many times, or starting the threads would be what is timed.
  const Index passes = ceilDiv(16 << 20, share);
  const auto read = [&](int thread) {
    for (Index pass = 0; pass < passes; ++pass) module.read(memory.get() + thread * share, share);
  };
  MATLENS_TRY(const double seconds, fastestCall([&] { onThreads(threads, read); }, progress));
  return static_cast<double>(share * threads * passes) / seconds;
}

}  // namespace

double Limits::roof(double intensity) const {
  return std::min(flopPerSecond, intensity * problemBandwidth);
}

Result<Limits> measureLimits(DType type, double problemBytes, const RunOptions& options,
                             Progress& progress) {
  progress.begin("Measuring this machine's limits");
  const int threads = options.threads > 0 ? options.threads : defaultThreads();
  MATLENS_TRY(const cpu::Kernels kernels, cpu::loadKernels(options));
  const cpu::KernelModule& module = *kernels.module;
  const cpu::TileInput input = isDoublePrecision(type) ? cpu::TileInput::F64
                               : type == DType::BF16 && kernels.isa.pairs
                                   ? cpu::TileInput::Bf16Pairs
                                   : cpu::TileInput::F32;
  constexpr Index rounds = 200'000;  // About a millisecond, in which starting threads is lost.
  const auto spin = [&](int /*thread*/) { module.spin(input, rounds); };
  MATLENS_TRY(const double seconds, fastestCall([&] { onThreads(threads, spin); }, progress));

  Limits limits{.flopPerSecond = module.spin(input, 1) * rounds * threads / seconds,
                .hasAmx = kernels.isa.amx && traits(type).bytes == 2};
  const double large = std::min(uncachedBytes, availableMemory() / 4);
  MATLENS_TRY(limits.memoryBandwidth, bandwidth(module, large, threads, progress));
  limits.problemBandwidth = limits.memoryBandwidth;
  if (problemBytes < large) {
    MATLENS_TRY(limits.problemBandwidth, bandwidth(module, problemBytes, threads, progress));
  }
  return limits;
}

}  // namespace matlens
