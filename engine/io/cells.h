#pragma once

#include <string_view>
#include <vector>

#include "engine/core/shape.h"

namespace matlens {

struct CellRow {
  Index line = 0;                       ///< From 1, as an editor counts.
  std::vector<std::string_view> cells;  ///< Without quotes, padding, or empty ones at the end.
};

/// Splits a table, leaving out empty rows and `#` comments. A space stands for any run of blanks.
std::vector<CellRow> splitCells(std::string_view text, char separator);

}  // namespace matlens
