#pragma once

#include "engine/problem/operands.h"

namespace matlens {

/// The gradient of A or B as an ordinary product, for the verifier to judge by.
///
/// Its operands are copies of dOut and of the other operand, with everything that the gradient sums
/// over laid out in one axis. Like Reference, it works from the Problem with its own index
/// arithmetic, and shares nothing with the planner.
class NaiveGradient {
 public:
  /// The shapes must multiply.
  NaiveGradient(const Problem& problem, Role role);

  /// Its Out has the elements of the operand, in their order. Only its shape may differ: heads that
  /// cut the operand's rows, and the axis that a vector gains, are axes of their own.
  const Problem& problem() const { return plain_; }
  Result<Operands> gather(const Operands& forward, const Tensor& outGradient, int threads,
                          Progress& progress) const;

 private:
  /// Where dOut or the other operand keeps the terms of one row or column of the gradient.
  struct Factor {
    bool isOut = false;
    Shape ownBatch;  ///< Padded to the rank of Out's batch.
    Index itemSize = 0;
    Index lines = 0, lineStride = 0, termStride = 0;
    Index sliceStride = 0, headsPerSlice = 1;
  };

  Shape batchOf(const Factor& factor) const;
  Operand describe(const Factor& factor) const;
  Result<Tensor> gather(const Factor& factor, const Tensor& source, int threads,
                        Progress& progress) const;

  Problem plain_;
  Role role_;
  Shape kept_, summed_;  ///< Out's batch is their product, axis by axis.
  Index ownBatchRank_ = 0;
  Index slices_ = 1;   ///< Of the operand.
  Index sharers_ = 1;  ///< The heads that share each of those.
  Index terms_ = 0;    ///< What one item and head adds to each sum.
  bool slicesAreRows_ = false;
  Factor left_, right_;
};

}  // namespace matlens
