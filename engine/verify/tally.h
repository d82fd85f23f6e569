#pragma once

#include "engine/verify/verify.h"

namespace matlens {

/// One output's errors under one rule.
struct Tally {
  Rule rule;
  Tensor output;
  /// An ErrorLevel per element. Unless `everyLevel` is set, only the wrong ones are written, so
  /// that a right output never touches this memory.
  std::shared_ptr<std::byte> levels;
  bool everyLevel = false;
  Verdict verdict;

  static Result<Tally> start(Rule rule, Tensor output, bool everyLevel);
  ErrorLevel* levelData() const { return reinterpret_cast<ErrorLevel*>(levels.get()); }
};

/// Counts and measures the errors of all the tallies in one pass over their common reference. If
/// `values` is given, the reference is rounded into it.
Result<void> countErrors(const Reference& reference, std::span<Tally* const> tallies,
                         const Tensor* values, int threads, Progress& progress);

}  // namespace matlens
