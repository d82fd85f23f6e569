#include "engine/io/csv.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <ostream>

#include "engine/core/text.h"
#include "engine/io/cells.h"
#include "engine/io/contents.h"
#include "engine/io/nested_list.h"
#include "engine/io/printed_values.h"
#include "engine/platform/atomic_file.h"

namespace matlens {
namespace {

using Rows = std::span<const CellRow>;

struct Body {
  Rows rows;
  std::vector<size_t> columns;
};

constexpr size_t npos = std::string_view::npos;
constexpr std::string_view shapeComment = "# shape ";

/// Whether `mark` separates thousands: 1,234,567 but not 0,125 or 1,5.
bool isGrouped(std::string_view cell, std::string_view mark) {
  constexpr std::string_view digits = "0123456789";
  const size_t first = cell.find_first_of(digits);
  size_t at = cell.find(mark);
  if (at == npos || first >= at || at - first > 3 || cell[first] == '0' ||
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

/// The cell with a decimal point and no separators of thousands.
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

/// A title or a label, as opposed to a number, a mistyped one or a missing one.
bool isWord(std::string_view cell) {
  constexpr std::array<std::string_view, 4> missing{"na", "n/a", "null", "none"};
  return !cell.empty() && cell.find_first_of("0123456789+-.,#($") != 0 && !looksNumeric(cell) &&
         std::ranges::count(missing, lowerCase(cell)) == 0;
}

/// The separator that makes the most rows of numbers out of the start of the text.
char chooseSeparator(std::string_view text) {
  if (text.starts_with("sep=") && text.size() > 4) return text[4];
  char best = '\t';
  std::pair<Index, Index> bestScore;
  for (const char separator : {'\t', ';', '|', ',', ' '}) {
    std::pair<Index, Index> score;  // Whole rows, then single cells for a table with a bad one.
    for (const CellRow& row : splitCells(text.substr(0, 1 << 16), separator)) {
      if (row.cells.size() < 2) continue;
      const Index numbers = std::ranges::count_if(row.cells, looksNumeric);
      const Index others =
          std::ranges::count(row.cells, "") + isWord(row.cells[0]) + isWord(row.cells.back());
      score.first += numbers > 0 && numbers + others == std::ssize(row.cells);
      score.second += numbers;
    }
    if (score.first > bestScore.first || (bestScore.first == 0 && score > bestScore)) {
      best = separator;
      bestScore = score;
    }
  }
  return best;
}

Result<char> chooseDecimalMark(const Body& body, char separator) {
  std::string_view point, comma, either;
  for (const CellRow& row : body.rows) {
    for (const size_t column : body.columns) {
      const std::string_view cell = row.cells[column];
      if (point.empty() && cell.find('.') != npos && !isGrouped(cell, ".")) point = cell;
      if (cell.find(',') != npos) (isGrouped(cell, ",") ? either : comma) = cell;
    }
  }
  if (!point.empty() && !comma.empty()) {
    return fail(ErrorCode::BadFile, "it mixes decimal points ({}) and decimal commas ({}).",
                excerpt(point), excerpt(comma));
  }
  if (!comma.empty()) return ',';
  if (!point.empty() || either.empty() || either.find('.') != npos) return '.';
  if (separator == ';') return ',';  // Semicolons are used where the comma is taken.
  return fail(
      ErrorCode::BadFile,
      "the comma in '{}' could mark decimals or thousands. Use a decimal point and no other mark.",
      excerpt(either));
}

/// Whether the cells from `first` on are 0, 1, 2 and so on, as pandas names columns.
bool countsColumns(const CellRow& row, size_t first) {
  for (size_t column = first; column < row.cells.size(); ++column) {
    if (row.cells[column] != std::to_string(column - first)) return false;
  }
  return row.cells.size() > first;
}

bool isText(const CellRow& row) {
  return std::ranges::any_of(row.cells, isWord) && std::ranges::none_of(row.cells, looksNumeric);
}

/// Those that hold more than labels, remarks and empty cells.
std::vector<size_t> valueColumns(Rows rows) {
  std::vector<bool> holdsValue;
  for (const CellRow& row : rows) {
    holdsValue.resize(std::max(holdsValue.size(), row.cells.size()));
    for (size_t column = 0; column < row.cells.size(); ++column) {
      // In a single row, only the first word is surely not a mistyped number.
      const bool mayBeWords = rows.size() > 1 || column == 0;
      const std::string_view cell = row.cells[column];
      holdsValue[column] = holdsValue[column] || !mayBeWords || !(cell.empty() || isWord(cell));
    }
  }
  std::vector<size_t> columns;
  for (size_t column = 0; column < holdsValue.size(); ++column) {
    if (holdsValue[column]) columns.push_back(column);
  }
  return columns;
}

/// The numbers, without what stands around them.
Result<Body> findBody(Rows rows) {
  const CellRow* header = nullptr;
  for (; !rows.empty() && isText(rows.front()); rows = rows.subspan(1)) header = rows.data();
  while (!rows.empty() && isText(rows.back())) rows = rows.first(rows.size() - 1);
  std::vector<size_t> columns = valueColumns(rows);
  if (columns.empty()) return fail(ErrorCode::BadFile, "it holds no numbers.");

  // A header may itself be numbers. Then it shows by the empty corner above the rows' labels.
  if (header == nullptr && rows.size() > 1 && rows[0].cells[0].empty() &&
      !rows[1].cells[0].empty() && (isWord(rows[1].cells[0]) || countsColumns(rows[0], 1))) {
    header = rows.data();
    rows = rows.subspan(1);
  }
  // pandas writes its index under such a corner.
  if (header != nullptr && header->cells[0].empty() &&
      header->cells.size() == rows[0].cells.size() && columns.size() > 1 && columns[0] == 0) {
    columns.erase(columns.begin());
  }
  const auto hasPoint = [](std::string_view cell) { return cell.find('.') != npos; };
  if (header == nullptr && rows.size() > 1 && rows[0].cells.size() > 1 &&
      countsColumns(rows[0], 0) && std::ranges::all_of(rows[1].cells, hasPoint)) {
    return fail(ErrorCode::BadFile,
                "line {} counts 0, 1, … as pandas' header does. Save with header=False, or write "
                "0.0 if these are values.",
                rows[0].line);
  }
  for (const CellRow& row : rows) {
    if (row.cells.size() > columns.back()) continue;
    const CellRow& longest =
        *std::ranges::max_element(rows, {}, [](const CellRow& each) { return each.cells.size(); });
    return fail(ErrorCode::BadFile, "line {} has {}, but line {} has {}.", row.line,
                countOf(std::ssize(row.cells), "cell"), longest.line, longest.cells.size());
  }
  return Body{rows, columns};
}

/// What `saveCsv` noted, if it still fits.
Shape notedShape(std::string_view text, const Shape& matrix) {
  if (!text.starts_with(shapeComment)) return matrix;
  Shape shape;
  const char* end = text.data() + text.size();
  for (const char* at = text.data() + shapeComment.size();
       at != end && (*at == '[' || *at == 'x');) {
    Index size = 0;
    at = std::from_chars(at + 1, end, size).ptr;
    if (size > 0) shape.push_back(size);
  }
  return checkLimits(shape) && elementCount(shape) == elementCount(matrix) ? shape : matrix;
}

}  // namespace

Result<TensorFile> parseCsv(std::string_view text) {
  const char separator = chooseSeparator(text);
  const std::vector<CellRow> all = splitCells(text, separator);
  MATLENS_TRY(const Body body, findBody(all));
  MATLENS_TRY(const char decimalMark, chooseDecimalMark(body, separator));
  PrintedValues values;
  for (const CellRow& row : body.rows) {
    for (const size_t column : body.columns) {
      const std::string_view cell = row.cells[column];
      if ((decimalMark == '.' && values.add(cell)) || values.add(plainNumber(cell, decimalMark)))
        continue;
      return fail(ErrorCode::BadFile, "line {}, column {} {}.", row.line, column + 1,
                  cell.empty() ? "is empty. Write 0 or nan there"
                               : fmt::format("holds '{}', which is not a number", excerpt(cell)));
    }
  }
  return values.finish(notedShape(text, {std::ssize(body.rows), std::ssize(body.columns)}));
}

Result<void> saveCsv(const std::filesystem::path& path, const Tensor& tensor) {
  const Shape& shape = tensor.shape();
  if (tensor.size() == 0) {
    return fail(ErrorCode::BadArgument, "A .csv file cannot hold the empty shape {}. Write .npy.",
                formatShape(shape));
  }
  return writeFile(path, [&](std::ostream& out) {
    if (shape.size() != 2) out << fmt::format("{}[{}]\n", shapeComment, fmt::join(shape, "x"));
    const Index columns = shape.empty() ? 1 : shape.back();
    for (Index i = 0; i < tensor.size() && out; ++i) {
      out << exactText(tensor.at(i), tensor.dtype()) << ((i + 1) % columns == 0 ? '\n' : ',');
    }
  });
}

}  // namespace matlens
