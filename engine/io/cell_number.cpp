#include "engine/io/cell_number.h"

#include <algorithm>

#include "engine/core/text.h"
#include "engine/io/printed_values.h"

namespace matlens {

bool isGrouped(std::string_view cell, std::string_view mark) {
  constexpr std::string_view digits = "0123456789";
  const size_t first = cell.find_first_of(digits);
  size_t at = cell.find(mark);
  if (at == std::string_view::npos || first >= at || at - first > 3 || cell[first] == '0' ||
      cell.find_first_not_of(digits, first) != at || cell.find_first_of(".,") < first) {
    return false;
  }
  while (cell.substr(at).starts_with(mark)) {
    const size_t group = at + mark.size();
    at = std::min(cell.find_first_not_of(digits, group), cell.size());
    if (at - group != 3) return false;
  }
  return at == cell.size() || cell[at] == '.' || cell[at] == ',';
}

std::string plainNumber(std::string_view cell, char decimalMark) {
  const std::string_view other = decimalMark == ',' ? "." : ",";
  std::string plain(cell);
  for (const std::string_view mark : {other, {" "}, {"'"}, {"’"}, {"\u00a0"}, {"\u202f"}}) {
    if (isGrouped(plain, mark)) plain = replaceAll(plain, mark, "");
  }
  if (decimalMark == ',') std::ranges::replace(plain, ',', '.');
  return std::string(trimmed(replaceAll(plain, "\u00a0", " ")));
}

bool looksNumeric(std::string_view cell) {
  return isNumber(cell) || isNumber(plainNumber(cell, '.')) || isNumber(plainNumber(cell, ','));
}

bool isWord(std::string_view cell) {
  constexpr std::array<std::string_view, 4> missing{"na", "n/a", "null", "none"};
  return !cell.empty() && cell.find_first_of("0123456789+-.,#($") != 0 && !looksNumeric(cell) &&
         std::ranges::count(missing, lowerCase(cell)) == 0;
}

}  // namespace matlens
