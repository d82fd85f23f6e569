#pragma once

#include "engine/faults/faults.h"
#include "engine/verify/reference.h"

namespace matlens {

/// Single elements of the output that a fault gives. With `Fault{}` they are the right ones.
class FaultyProduct {
 public:
  /// Reads or generates operand values as it needs them, so the problem may be of any size.
  explicit FaultyProduct(const Problem& problem);
  FaultyProduct(const Problem& problem, Operands operands);

  /// Not rounded to the problem's type. Nothing if the fault reads outside an operand.
  std::optional<Expected> at(const Fault& fault, Index element) const;

  /// Passes on the factors of each term, conjugated as asked. Returns false where `at` gives
  /// nothing.
  bool forEachTerm(const Fault& fault, Index element,
                   const std::function<void(Value, Value)>& visit) const;

  const Geometry& geometry() const { return geometry_; }

 private:
  Value read(Role role, Index index) const;

  Problem problem_;
  Geometry geometry_;
  Operands operands_;
  mutable std::array<std::optional<LazyOperand>, 3> lazy_;  ///< For those not in `operands_`.
};

}  // namespace matlens
