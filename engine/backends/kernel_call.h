#pragma once

#include <algorithm>

#include "engine/backends/backend.h"

// What the two CPU back ends hand to their kernel modules, one module per instruction level.
namespace matlens {

struct KernelCall {
  DType dtype;
  const std::byte* a;
  const std::byte* b;
  const std::byte* addend;  ///< Null if it is not read.
  std::byte* out;
  Epilogue epilogue;
  const Progress* progress;

  static KernelCall of(const Job& job);
};

/// With one thread, OpenMP is not entered at all.
template <class Work>
void onThreads(int threads, const Work& work) {
  if (threads == 1) return work(0);
#pragma omp parallel for num_threads(threads) schedule(static)
  for (int thread = 0; thread < threads; ++thread) work(thread);
}

/// Where a thread's stretch of [0, count) begins. It is the same on every call, so that its data
/// stays in that core's cache.
inline Index shareStart(Index count, int threads, int thread) {
  return count / threads * thread + std::min<Index>(thread, count % threads);
}

/// Calls `work(thread, begin, end)` on each thread's stretch.
template <class Work>
void shareEvenly(Index count, int threads, const Work& work) {
  onThreads(threads, [&](int thread) {
    work(thread, shareStart(count, threads, thread), shareStart(count, threads, thread + 1));
  });
}

/// The level that the options force, or else this processor's best.
Result<std::string> chooseInstructions(const RunOptions& options);

}  // namespace matlens
