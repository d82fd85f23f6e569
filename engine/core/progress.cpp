#include "engine/core/progress.h"

#include <algorithm>

namespace matlens {

Result<void> Progress::check() const {
  if (cancelled()) return fail(ErrorCode::Cancelled, "Cancelled.");
  return {};
}

void Progress::begin(std::string stage) {
  const std::scoped_lock lock(mutex_);
  stage_ = std::move(stage);
  fraction_ = 0;
}

std::string Progress::stage() const {
  const std::scoped_lock lock(mutex_);
  return stage_;
}

Result<void> forEachRange(Index count, Index grain, int threads, Progress& progress,
                          const std::function<void(Index, Index)>& work) {
  std::atomic<Index> next = 0;
  std::atomic<bool> exhausted = false;
#pragma omp parallel num_threads(threads) if (count > grain)
  while (!progress.cancelled() && !exhausted) {
    const Index begin = next.fetch_add(grain);
    if (begin >= count) break;
    progress.setFraction(static_cast<double>(begin) / static_cast<double>(count));
    try {
      work(begin, std::min(begin + grain, count));
    } catch (const std::bad_alloc&) {
      exhausted = true;  // No exception may leave a parallel region.
    }
  }
  if (exhausted) return outOfMemory();
  return progress.check();
}

}  // namespace matlens
