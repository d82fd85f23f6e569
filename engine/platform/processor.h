#pragma once

#include <filesystem>
#include <string>
#include <vector>
#include <cstdint>

/// Compiles a plain loop a second time for processors with AVX and FMA, chosen at start-up.
#if defined(__x86_64__) && !defined(__SANITIZE_THREAD__)
#define MATLENS_ALSO_FOR_FMA __attribute__((target_clones("fma", "default")))
#else
#define MATLENS_ALSO_FOR_FMA
#endif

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
