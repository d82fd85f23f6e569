#pragma once

#include <cstddef>
#include <filesystem>
#include <memory>

#include "engine/core/shape.h"

namespace matlens {

/// Aligned for any vector instruction, and not initialised. Huge pages, which large blocks get
/// anyway, spread a block evenly over the sets of the second-level cache.
Result<std::shared_ptr<std::byte>> allocateBytes(Index bytes, bool hugePages = false);

/// Bytes that this process can still use: the least of what the system has free, what its control
/// groups leave and its own address-space limit. `root` is where /proc and /sys are found.
double availableMemory(const std::filesystem::path& root = "/");

}  // namespace matlens
