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

std::string_view withoutPadding(std::string_view text, char separator) {
  while (!text.empty() && (text[0] == ' ' || (text[0] == '\t' && separator != '\t')))
    text.remove_prefix(1);
  return text;
}

}  // namespace

std::string_view takeCell(std::string_view& text, char separator) {
  text = withoutPadding(text, separator);
  const char *start = text.data(), *end = start + text.size(), *at = start;
  // A doubled quote closes the cell and opens it again.
  while (at != end && *at == '"') at = std::min(std::find(at + 1, end, '"'), end - 1) + 1;
  const char alike = separator == ' ' ? '\t' : separator;
  while (at != end && *at != separator && *at != alike && !endsLine(*at)) ++at;
  text = {at != end && !endsLine(*at) ? at + 1 : at, end};
  while (at != start && (at[-1] == ' ' || at[-1] == '\t')) --at;
  const std::string_view cell(start, at);
  const bool quoted = cell.size() > 1 && *start == '"' && at[-1] == '"';
  return quoted ? trimmed(cell.substr(1, cell.size() - 2)) : cell;
}

std::optional<CellRow> RowReader::next() {
  while (!rest_.empty()) {
    if (startsComment(withoutPadding(rest_, separator_)))
      rest_.remove_prefix(std::min(rest_.find_first_of("\r\n"), rest_.size()));
    CellRow row{line_, rest_, separator_};
    for (size_t cells = 1; !rest_.empty() && !endsLine(rest_[0]); ++cells) {
      if (!takeCell(rest_, separator_).empty()) row.size = cells;
    }
    row.text.remove_suffix(rest_.size());
    line_ += 1 + (row.text.find('"') < row.text.size() ? std::ranges::count(row.text, '\n') : 0);
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<size_t>(rest_.size(), 1));
    if (row.size > 0) return row;
  }
  return {};
}

}  // namespace matlens
