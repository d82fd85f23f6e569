#pragma once

#include "engine/backends/backend.h"
#include "engine/problem/problem.h"
#include "engine/problem/problem_text.h"

namespace matlens {

/// What a sweep of timings varies. Batching varies the batch, and compares one call with a loop.
enum class Varied { Batch, Rows, Terms, Columns, Threads, Batching };
inline constexpr std::array<std::string_view, 6> variedNames{"batch",   "rows",    "terms",
                                                             "columns", "threads", "batching"};

struct Curve {
  std::string name;
  std::vector<std::pair<Index, double>> gflops;  ///< By the varied number, rising.
};

struct Scaling {
  Varied varied = Varied::Batch;
  Index present = 0;  ///< The problem's own value of the varied number.
  std::vector<Curve> curves;
};

/// Times a problem on generated values while one size, or the number of threads, varies. A back end
/// drops out once a call would be slow, and an output that fails its verdict fails the sweep.
Result<Scaling> measureScaling(const Problem& problem, Varied varied, RunOptions options,
                               Progress& progress,
                               std::span<const Backend> backends = builtInBackends());

}  // namespace matlens
