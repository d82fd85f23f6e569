#pragma once

#include <span>

#include "engine/backends/cpu/cpu_module.h"

namespace matlens::cpu {

/// Nested loops on their way into a KernelStep, innermost first. It never allocates.
class Nest {
 public:
  Nest() = default;
  Nest(std::initializer_list<Loop> loops) {
    for (const Loop& loop : loops) add(loop);
  }

  /// Outside those so far. A loop of one step is left out.
  void add(const Loop& loop) {
    if (loop.count != 1) loops_.at(size_++) = loop;
  }
  void add(const Nest& outer) {
    for (const Loop& loop : outer) add(loop);
  }
  /// Takes a loop out. The end stands for a loop of one step.
  Loop take(Loop* loop);
  /// Joins loops of which one runs on where the other ends.
  void merge();
  /// The shortest steps through one of the three go inside.
  void sortBy(Index Loop::* stride);
  /// Has a step repeat along these loops.
  void applyTo(KernelStep& step) const;

  Loop* begin() { return loops_.data(); }
  Loop* end() { return begin() + size_; }
  const Loop* begin() const { return loops_.data(); }
  const Loop* end() const { return begin() + size_; }

 private:
  std::array<Loop, mostLoops + 2> loops_;
  size_t size_ = 0;
};

/// The step that copies an element at each place of the nest, from `a` to `c`, with the kernel that
/// suits their layouts. It goes through the side that `order` names from its start to its end.
KernelStep copyStep(const KernelModule& module, Conversion conversion, const std::byte* from,
                    std::byte* to, Nest nest, Index Loop::* order);

}  // namespace matlens::cpu
