#pragma once

#include <filesystem>

namespace matlens {

/// Bytes that this process can still use: the least of what the system has free, what its control
/// groups leave and its own address-space limit. `root` is where /proc and /sys are found.
double availableMemory(const std::filesystem::path& root = "/");

}  // namespace matlens
