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
#pragma omp parallel num_threads(threads) if (count > grain)
  while (!progress.cancelled()) {
    const Index begin = next.fetch_add(grain);
    if (begin >= count) break;
    progress.setFraction(static_cast<double>(begin) / static_cast<double>(count));
    work(begin, std::min(begin + grain, count));
  }
  return progress.check();
}

}  // namespace matlens
