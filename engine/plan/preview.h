#pragma once

#include "engine/plan/trace.h"
#include "engine/problem/operands.h"

namespace matlens {

/// The sum behind one element of Out.
struct SpelledSum {
  std::vector<std::pair<Value, Value>> firstTerms;
  std::optional<Value> addend;
  std::optional<Value> total;  ///< Nothing if the sum is too long to work out between two frames.
};

/// Values for drawing, worked out on demand for the cells in view. No tensor is allocated.
class Preview {
 public:
  Preview(const Problem& problem, Plan plan);

  /// Row-major, after any adjoint. Empty if that much of Out would take too long.
  std::vector<Value> values(Matrix matrix, Index item, const Region& region) const;
  SpelledSum spell(Index item, const Cell& cell, Index mostTerms) const;

 private:
  std::vector<Value> operandValues(Matrix matrix, Index item, const Region& region) const;
  std::vector<Value> outputValues(Index item, const Region& region) const;
  std::optional<Value> addendAt(Index item, Index row, Index column) const;

  Plan plan_;
  DType dtype_;  ///< Of Out.
  Epilogue epilogue_;
  LazyOperand a_, b_;
  std::optional<LazyOperand> addend_;
  bool readsFiles_;
};

}  // namespace matlens
