#include "engine/platform/memory.h"

#include <algorithm>
#include <limits>

#include "engine/platform/kernel_files.h"

namespace matlens {

double availableMemory(const std::filesystem::path& root) {
  constexpr double unlimited = std::numeric_limits<double>::infinity();
  double available = readNumber(root / "proc/meminfo", "MemAvailable").value_or(unlimited) * 1024;

  struct Files {
    const char *limit, *usage, *activeCache, *inactiveCache;
  };
  for (const auto& group : controlGroups(root, "memory")) {
    for (const Files& files :
         {Files{"memory.max", "memory.current", "active_file", "inactive_file"},
          Files{"memory.limit_in_bytes", "memory.usage_in_bytes", "total_active_file",
                "total_inactive_file"}}) {
      const auto limit = readNumber(group / files.limit);
      if (!limit) continue;
      // Cached files count as used, but the kernel drops them on demand.
      const double cache = readNumber(group / "memory.stat", files.activeCache).value_or(0) +
                           readNumber(group / "memory.stat", files.inactiveCache).value_or(0);
      available = std::min(available, *limit - readNumber(group / files.usage).value_or(0) + cache);
    }
  }
  if (const auto limit = readNumber(root / "proc/self/limits", "Max address space")) {
    const double used = readNumber(root / "proc/self/status", "VmSize").value_or(0) * 1024;
    available = std::min(available, *limit - used);
  }
  return std::max(available, 0.0);
}

}  // namespace matlens
