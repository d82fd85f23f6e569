#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

namespace matlens {

std::string processorName();

/// The cores that this process may use, within its container's quota.
int defaultThreads(const std::filesystem::path& root = "/");

/// The instruction levels that this processor runs, best first: "amx", "avx512bf16", "avx512",
/// "avx2", "portable".
std::vector<std::string> instructionLevels();

/// The level for which the modules that serve `level` are compiled.
std::string moduleLevel(const std::string& level);

/// Of one core.
std::int64_t level2Bytes();

}  // namespace matlens
