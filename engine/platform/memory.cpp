#include "engine/platform/memory.h"

#include <sys/mman.h>

#include <algorithm>
#include <cstdlib>
#include <limits>

#include "engine/core/text.h"
#include "engine/platform/kernel_files.h"

namespace matlens {

Result<std::shared_ptr<std::byte>> allocateBytes(Index bytes, bool hugePages) {
  // Huge pages make the first touch of a large tensor several times faster.
  constexpr Index hugePage = Index{2} << 20;
  if (hugePages) bytes = roundUp(bytes, hugePage);
  const Index alignment = hugePages || bytes >= 2 * hugePage ? hugePage : 64;
  void* memory = nullptr;
  if (posix_memalign(&memory, alignment, std::max<Index>(bytes, 1)) != 0) {
    return fail(ErrorCode::Limit, "The system refused {} of memory.",
                formatBytes(static_cast<double>(bytes)));
  }
  if (alignment == hugePage) madvise(memory, bytes, MADV_HUGEPAGE);
  return std::shared_ptr<std::byte>(static_cast<std::byte*>(memory), std::free);
}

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
