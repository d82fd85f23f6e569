#pragma once

#include "engine/verify/samples.h"
#include "engine/verify/verdict.h"

namespace matlens {

/// Keeps the samples with the highest keys, whatever the order in which they come.
class Shortlist {
 public:
  explicit Shortlist(size_t size) : size_(size) {}

  bool admits(double key) const { return key >= least_; }
  void add(double key, const Sample& sample);
  void merge(const Shortlist& other);
  /// An empty one that spares itself what this one would drop.
  Shortlist successor() const;
  /// The highest first.
  Samples samples() const;

 private:
  void trim();

  size_t size_;
  double least_ = -HUGE_VAL;
  std::vector<std::pair<double, Sample>> entries_;
};

/// What one pass over some elements has found.
struct Counts {
  Verdict verdict;
  /// Those furthest from the rounded reference, by their tolerance.
  Shortlist strained{96};
  /// An even draw from those whose value says something about the error of their sum. In 16 bits
  /// most do not: any error within the tolerance would round to the same.
  Shortlist telling{320};
};

/// One output's errors under one rule.
struct Tally : Counts {
  Rule rule;
  Tensor output;
  /// An ErrorLevel per element. Unless `everyLevel` is set, only the wrong ones are written, so
  /// that a right output never touches this memory.
  std::shared_ptr<std::byte> levels;
  bool everyLevel = false;
  /// Those of an earlier tally, if what that found right stays right.
  std::shared_ptr<std::byte> earlierLevels;

  static Result<Tally> start(Rule rule, Tensor output, bool everyLevel);
  ErrorLevel* levelData() const { return reinterpret_cast<ErrorLevel*>(levels.get()); }
};

/// Counts and measures the errors of all the tallies in one pass over their common reference. If
/// `values` is given, the reference is rounded into it.
Result<void> countErrors(const Reference& reference, std::span<Tally* const> tallies,
                         const Tensor* values, int threads, Progress& progress);

/// The same output under another method.
Result<Tally> recount(const Tally& tally, const Method& method, int threads, Progress& progress);

}  // namespace matlens
