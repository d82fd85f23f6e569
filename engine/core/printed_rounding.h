#pragma once

#include "engine/core/dtype.h"

namespace matlens {

/// How coarsely values were rounded when they were printed. The default means not at all.
struct PrintedRounding {
  double step = 0;      ///< The unit of the finest decimal place shown: 1e-4 for 0.1250.
  int significant = 0;  ///< The most significant digits that any value shows.

  bool isExact() const { return significant == 0 && step == 0; }
  /// The furthest that the true value can lie from this printed one.
  double errorAt(Value printed) const;
  bool operator==(const PrintedRounding&) const = default;
};

}  // namespace matlens
