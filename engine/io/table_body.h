#pragma once

#include <algorithm>
#include <vector>

#include "engine/io/cells.h"

namespace matlens {

/// The numbers of a table, without the titles, headers, labels and footnotes around them.
struct TableBody {
  RowReader start;
  Index rows = 0;
  std::vector<bool> holdsValues;  ///< For each column, as far as the last that does.
  bool printedByPandas = false;
  /// Set if the first row or column could as well be pandas' labels.
  std::optional<Error> doubt;

  Index columns() const { return std::ranges::count(holdsValues, true); }

  /// Whether `test(line, column, cell)` holds for every value. It stops at the first that fails.
  template <class Test>
  bool all(const Test& test) const {
    RowReader reader = start;
    for (Index count = 0; count < rows; ++count) {
      const CellRow row = reader.next().value_or(CellRow());
      const bool holds = row.all([&](size_t column, std::string_view cell) {
        return column >= holdsValues.size() || !holdsValues[column] || test(row.line, column, cell);
      });
      if (!holds) return false;
    }
    return true;
  }
};

Result<TableBody> findBody(std::string_view text, char separator);

}  // namespace matlens
