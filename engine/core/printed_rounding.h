#pragma once

#include "engine/core/dtype.h"

namespace matlens {

/// How coarsely values were rounded when they were printed. The default means not at all.
struct PrintedRounding {
  double step = 0;      ///< The unit of the last decimal place: 1e-4 for 0.1250. None for 1.25e-1.
  int significant = 0;  ///< The most significant digits that any value shows.
  bool complex = false;
  /// The type that the digits were then rounded to, which can carry a value further off.
  DType heldAs = DType::F64;
  bool printedFromThatType = false;

  bool isExact() const { return significant == 0 && step == 0; }
  /// The furthest that the true value can lie from this printed one.
  double errorAt(Value printed) const;
  /// For the same values once they are converted to `type`.
  PrintedRounding convertedTo(DType type) const;
  bool operator==(const PrintedRounding&) const = default;
};

/// From a table, because it is needed for every value.
double powerOfTen(int exponent);

}  // namespace matlens
