#pragma once

#include <optional>
#include <string_view>

#include "engine/core/shape.h"

// A table's rows and cells. They are found again on each use, because a list of them would take
// many times the memory of the text. As a separator, a space stands for any run of blanks.
namespace matlens {

/// Removes the first cell and its separator from `text`, and returns it without quotes or padding.
std::string_view takeCell(std::string_view& text, char separator);

struct CellRow {
  Index line = 0;  ///< From 1, as an editor counts.
  std::string_view text;
  char separator = ',';
  size_t size = 0;  ///< Without empty cells at the end.

  std::string_view front() const {
    std::string_view rest = text;
    return takeCell(rest, separator);
  }

  /// Whether `test(column, cell)` holds for every cell. It stops at the first that fails.
  template <class Test>
  bool all(const Test& test) const {
    std::string_view rest = text;
    for (size_t column = 0; column < size; ++column) {
      if (!test(column, takeCell(rest, separator))) return false;
    }
    return true;
  }

  template <class Visit>
  void each(const Visit& visit) const {
    all([&](size_t column, std::string_view cell) {
      visit(column, cell);
      return true;
    });
  }
};

/// Steps through the rows, leaving out empty ones and `#` comments. A copy keeps its place.
class RowReader {
 public:
  RowReader(std::string_view text, char separator) : rest_(text), separator_(separator) {}

  std::optional<CellRow> next();
  std::optional<CellRow> peek() const { return RowReader(*this).next(); }

 private:
  std::string_view rest_;
  char separator_;
  Index line_ = 1;
};

}  // namespace matlens
