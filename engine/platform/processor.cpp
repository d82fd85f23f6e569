#include "engine/platform/processor.h"

#include <omp.h>

#include <algorithm>
#include <cmath>

#include "engine/platform/kernel_files.h"

namespace matlens {

std::string processorName() {
  return readEntry("/proc/cpuinfo", "model name").value_or("unknown processor");
}

int defaultThreads(const std::filesystem::path& root) {
  double cores = omp_get_max_threads();
  const auto applyQuota = [&](std::optional<double> quota, std::optional<double> period) {
    if (quota > 0 && period > 0) cores = std::min(cores, std::ceil(*quota / *period));
  };
  for (const auto& group : controlGroups(root, "cpu")) {
    applyQuota(readNumber(group / "cpu.cfs_quota_us"), readNumber(group / "cpu.cfs_period_us"));
    // Version 2 writes both on one line: "200000 100000".
    const std::string line = readEntry(group / "cpu.max").value_or("");
    applyQuota(readNumber(group / "cpu.max"),
               readNumber(group / "cpu.max", line.substr(0, line.find(' '))));
  }
  return static_cast<int>(cores);
}

std::vector<std::string> instructionLevels() {
  std::vector<std::string> levels;
#if defined(__x86_64__)
  // These match the flags that each kernel module is compiled with.
  if (__builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512dq") &&
      __builtin_cpu_supports("avx512bw") && __builtin_cpu_supports("avx512vl")) {
    levels.emplace_back("avx512");
  }
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
      __builtin_cpu_supports("f16c")) {
    levels.emplace_back("avx2");
  }
#endif
  levels.emplace_back("portable");
  return levels;
}

}  // namespace matlens
