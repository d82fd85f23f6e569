#include "engine/platform/processor.h"

#include <omp.h>
#include <sys/syscall.h>
#include <unistd.h>

#if defined(__x86_64__)
#include <cpuid.h>
#endif

#include <algorithm>
#include <cmath>

#include "engine/platform/kernel_files.h"

namespace matlens {
namespace {

#if defined(__x86_64__)
/// Linux lends the tile registers only to a process that asks for them.
bool mayUseAmx() {
  constexpr int requestPermission = 0x1023;
  constexpr int tileData = 18;
  constexpr unsigned tilesAndBfloat16 = 1U << 24 | 1U << 22;
  static const bool allowed = [] {
    unsigned a = 0, b = 0, c = 0, d = 0;
    __get_cpuid_count(7, 0, &a, &b, &c, &d);
    return (d & tilesAndBfloat16) == tilesAndBfloat16 &&
           syscall(SYS_arch_prctl, requestPermission, tileData) == 0;
  }();
  return allowed;
}
#endif

}  // namespace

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
    if (mayUseAmx()) levels.emplace_back("amx");
    // Only AMD's processors multiply pairs of bfloat16 faster than float32.
    if (__builtin_cpu_supports("avx512bf16") && __builtin_cpu_is("amd"))
      levels.emplace_back("avx512bf16");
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

std::string moduleLevel(const std::string& level) {
  return level == "amx" || level == "avx512bf16" ? "avx512" : level;
}

std::int64_t level2Bytes() {
  // The system may not know, and some virtual machines report nonsense.
  static const auto bytes =
      std::clamp<std::int64_t>(sysconf(_SC_LEVEL2_CACHE_SIZE), 512 << 10, 2 << 20);
  return bytes;
}

}  // namespace matlens
