#include "engine/io/cells.h"

#include <algorithm>

#include "engine/core/text.h"

namespace matlens {
namespace {

bool endsLine(char c) { return c == '\n' || c == '\r'; }

/// A spreadsheet's errors, such as #N/A and #DIV/0!, are cells.
bool startsComment(std::string_view text) {
  return text.starts_with('#') &&
         (text.size() < 3 || text[1] < 'A' || text[1] > 'Z' || text[2] >= 'a');
}

}  // namespace

std::vector<CellRow> splitCells(std::string_view text, char separator) {
  std::vector<CellRow> rows;
  CellRow row{.line = 1};
  Index line = 1;
  size_t at = 0;
  const auto skip = [&](auto belongs) {
    while (at < text.size() && belongs(text[at])) ++at;
  };
  while (at <= text.size()) {
    skip([&](char c) { return c == ' ' || (c == '\t' && separator != '\t'); });
    if (row.cells.empty() && startsComment(text.substr(at)))
      skip([](char c) { return !endsLine(c); });
    const size_t start = at;
    if (at < text.size() && text[at] == '"') {
      // A doubled quote closes the cell and opens it again.
      while (at < text.size() && text[at] == '"')
        at = std::min(text.find('"', at + 1), text.size() - 1) + 1;
      line += std::ranges::count(text.substr(start, at - start), '\n');
    }
    skip([&](char c) { return c != separator && !endsLine(c) && (separator != ' ' || c != '\t'); });
    std::string_view cell = trimmed(text.substr(start, at - start));
    if (cell.size() > 1 && cell.front() == '"' && cell.back() == '"') {
      cell = trimmed(cell.substr(1, cell.size() - 2));
    }
    row.cells.push_back(cell);
    if (at == text.size() || endsLine(text[at])) {
      at += text.substr(at).starts_with("\r\n");
      while (!row.cells.empty() && row.cells.back().empty()) row.cells.pop_back();
      if (!row.cells.empty()) rows.push_back(row);
      row.cells.clear();
      row.line = ++line;
    }
    ++at;
  }
  return rows;
}

}  // namespace matlens
