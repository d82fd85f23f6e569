#pragma once

#include <array>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/core/shape.h"

namespace matlens {

/// The arithmetic that cuBLAS is asked for. The narrower two are never chosen unasked.
enum class GpuMath { Full, Tf32, NarrowSums };
inline constexpr std::array<std::string_view, 3> gpuMathNames{"full", "tf32", "16-bit-sums"};

struct GpuOptions {
  int device = 0;
  GpuMath math = GpuMath::Full;
  bool coldCache = false;  ///< Empties the L2 cache before each timed call.
  /// Takes this one of the strategies and algorithms instead of the fastest, to test them all.
  std::optional<size_t> contender;

  bool operator==(const GpuOptions&) const = default;
};

/// What a back end spent on moving tensors to and from its device.
struct Transfers {
  double uploadSeconds = 0;
  double downloadSeconds = 0;
};

inline constexpr int maxGpuNumber = 255;
inline constexpr int maxThreads = 1024;
inline constexpr int maxRepeats = 1'000'000;

/// How to run a problem.
struct RunOptions {
  std::vector<std::string> backends{"cpu"};
  /// Further back ends, skipped with their reason if they cannot run.
  std::vector<std::string> optionalBackends;
  int threads = 0;  ///< 0: every core.
  int repeats = 0;  ///< 0: as many as a steady median needs.
  bool warmUp =
      true;  ///< Without it there is a single call: enough for a verdict, not for a timing.
  bool verify = true;
  bool keepErrorMaps = false;
  std::string instructions;  ///< An instruction level to force; empty: the best.
  GpuOptions gpu;
};

}  // namespace matlens
