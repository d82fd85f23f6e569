#pragma once

#include <atomic>
#include <functional>
#include <mutex>
#include <string>

#include "engine/core/shape.h"

namespace matlens {

/// Shared between a long job, which reports, and its owner, which polls and may cancel.
class Progress {
 public:
  void cancel() { cancelled_ = true; }
  bool cancelled() const { return cancelled_.load(std::memory_order_relaxed); }
  /// Fails once the job is cancelled.
  Result<void> check() const;

  void begin(std::string stage);
  void setFraction(double fraction) { fraction_ = fraction; }

  std::string stage() const;
  double fraction() const { return fraction_; }

 private:
  std::atomic<bool> cancelled_ = false;
  std::atomic<double> fraction_ = 0;
  mutable std::mutex mutex_;
  std::string stage_;
};

/// Calls `work(begin, end)` on consecutive ranges of [0, count), each `grain` long whatever the
/// number of threads, and reports the fraction done.
Result<void> forEachRange(Index count, Index grain, int threads, Progress& progress,
                          const std::function<void(Index, Index)>& work);

}  // namespace matlens
