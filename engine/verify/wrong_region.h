#pragma once

#include "engine/core/progress.h"
#include "engine/operations/oracle.h"
#include "engine/verify/verdict.h"

namespace matlens {

/// Where the wrong elements of an output lie. There is at least one.
struct WrongRegion {
  Index count = 0;
  Index first = 0, last = 0;  ///< Flat indices.
  Box box;
  Index items = 0;  ///< Batch items with a wrong element.

  /// The least number of trailing rows and columns that hold them all.
  struct Edge {
    Index rows = 0, columns = 0;
    bool perHead = false;
    Index area = 0;  ///< Within one batch item.
  };
  std::optional<Edge> edge;

  /// Whether they fill their box, or one stretch of memory.
  bool isSolid() const;
  /// Whether they make up an edge, rather than happen to lie near one.
  bool fillsEdge(const OutputGrid& grid) const;
};

WrongRegion locateErrors(const OutputGrid& grid, const ErrorLevel* levels,
                         const Progress& progress);

/// "Out[2, 256:259, :]"
std::string describeBox(const Box& box, const Shape& shape);

}  // namespace matlens
