#pragma once

#include "engine/verify/samples.h"
#include "engine/verify/verdict.h"

namespace matlens {

/// Where the wrong elements of an output lie. There is at least one.
struct Survey {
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

  Samples wrong;  ///< The worst first.
  Samples right;
};

Survey surveyErrors(const Rule& rule, const Tensor& output, const ErrorLevel* levels, Index worst,
                    const Progress& progress);

/// "Out[2, 256:259, :]"
std::string describeBox(const Box& box, const Shape& shape);

}  // namespace matlens
