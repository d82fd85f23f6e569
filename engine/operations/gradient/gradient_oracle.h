#pragma once

#include "engine/operations/product/product_indices.h"

namespace matlens {

/// The gradient of a product's A or B: dOut times the other operand, summed over every axis along
/// which the operand was stretched or shared. It reads both where they lie.
///
/// Its Out has the elements of the operand, in their order. Only its shape may differ: heads that
/// cut the operand's rows, and the axis that a vector gains, are axes of their own.
class GradientOracle : public Oracle {
 public:
  GradientOracle(const Matmul& forward, Role role, const Operands& values,
                 const Tensor& outGradient);

  void readLeft(const Tile& tile, TermRange terms, double* parts) const override;
  void readRight(const Tile& tile, TermRange terms, double* parts) const override;
  /// The product that it would be if all that it sums over lay along one axis.
  const Matmul* asMatmul() const override { return &plain_; }
  Value storedValue(Role role, Index index) const override;

 private:
  /// Where dOut or the other operand keeps the terms of each row or column of the gradient.
  struct Lines {
    bool isOut = false;
    Shape batch;  ///< Padded to the rank of Out's.
    Index itemSize = 0;
    Index count = 0, lineStride = 0, termStride = 0;
    Index sliceStride = 0, headsPerSlice = 1;
  };

  Shape keptBatch(const Lines& lines) const;
  Index startOf(const Lines& lines, Index item, Index slice, Index line) const;
  Index offsetOf(const Lines& lines, Index term) const;
  void readLines(Role side, const Tile& tile, TermRange terms, double* parts) const;

  Matmul plain_;
  Shape kept_, summed_;  ///< Out's batch is their product, axis by axis.
  Index slices_ = 1;     ///< Of the operand.
  Index sharers_ = 1;    ///< The heads that share each of those.
  Index run_ = 0;        ///< The terms that one item and head adds to each sum.
  bool slicesAreRows_ = false;
  Lines left_, right_;
};

}  // namespace matlens
