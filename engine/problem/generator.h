#pragma once

#include "engine/problem/problem.h"

namespace matlens {

/// Generated data as a function of seed and index: the same on every machine and thread count, and
/// available for tensors that would never fit in memory.
class Generator {
 public:
  Generator(const Problem& problem, Role role);

  /// Not yet rounded to the operand's type.
  Value at(Index index) const;

 private:
  double random(std::uint64_t position) const;

  Fill fill_;
  bool complex_;
  std::uint64_t stream_;
  Index rows_ = 1;
  Index columns_ = 1;
};

}  // namespace matlens
