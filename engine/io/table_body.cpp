#include "engine/io/table_body.h"

#include "engine/core/text.h"
#include "engine/io/cell_number.h"

namespace matlens {
namespace {

constexpr size_t npos = std::string_view::npos;

bool isText(const CellRow& row) {
  return row.all([](size_t, std::string_view cell) { return !looksNumeric(cell); }) &&
         !row.all([](size_t, std::string_view cell) { return !isWord(cell); });
}

/// Whether the cells from `first` on are 0, 1, 2 and so on, as pandas names columns.
bool countsColumns(const CellRow& row, size_t first) {
  return row.size > first && row.all([&](size_t column, std::string_view cell) {
    return column < first || cell == std::to_string(column - first);
  });
}

/// How many rows start with 0, 1, 2 and so on, as pandas names rows.
Index countedRows(RowReader reader) {
  Index count = 0;
  for (auto row = reader.next(); row && row->front() == std::to_string(count); row = reader.next())
    ++count;
  return count;
}

/// pandas prints at least two blanks between names, which may hold single ones.
size_t printedNames(std::string_view header) {
  size_t count = 0;
  for (; !(header = trimmed(header)).empty(); ++count)
    header.remove_prefix(std::min(header.find("  "), header.size()));
  return count;
}

/// Whether `header` names every column of `row` but the first, as print(df) and R's write.table do.
/// A title may have as many words, so the layout must agree.
bool leavesOutIndex(const CellRow& header, const CellRow& row) {
  const bool oneShort = header.size + 1 == row.size;
  if (header.text.starts_with('"') && row.text.starts_with('"')) return oneShort && header.size > 1;
  if (row.separator != ' ' || row.text.starts_with(' ')) return false;
  const size_t names = printedNames(header.text);
  if (header.text.starts_with(' ') && header.text.size() == row.text.size())
    return oneShort || names + 1 == row.size;
  // A paste loses the blanks before the header, but not those within it.
  return (names > 1 && names + 1 == row.size) ||
         (oneShort && countsColumns(header, 0) && row.front() == "0");
}

/// Moves past the titles and the header, and returns the last of them.
std::optional<CellRow> takeHeader(RowReader& reader) {
  std::optional<CellRow> header;
  const auto skipText = [&] {
    for (auto row = reader.peek(); row && isText(*row); row = reader.peek()) {
      // pandas prints the name of the index on a line of its own, below the header.
      if (!header || row->size > 1 || header->text.find("  ") == npos) header = row;
      reader.next();
    }
  };
  skipText();
  // A header may itself be numbers. Then it shows by the gap above the rows' labels.
  RowReader below = reader;
  const std::optional<CellRow> first = below.next();
  if (const auto name = below.peek(); name && name->size == 1 && isText(*name)) below.next();
  const std::optional<CellRow> second = below.peek();
  if (!first || !second || (header && header->size >= second->size)) return header;
  const std::string_view corner = first->front(), label = second->front();
  const bool hasCorner = corner.empty()
                             ? !label.empty() && (isWord(label) || countsColumns(*first, 1))
                             : isWord(corner) && looksNumeric(label) && countsColumns(*first, 1);
  const bool hasNames = countsColumns(*first, 0) || (isWord(corner) && !isWord(label));
  if (hasCorner || (hasNames && leavesOutIndex(*first, *second))) {
    reader = below;
    return first;
  }
  return header;
}

/// Counts the rows down to the footnotes, and finds the columns that hold more than labels, remarks
/// and empty cells.
Result<void> measure(TableBody& body) {
  RowReader reader = body.start;
  std::vector<bool>& holds = body.holdsValues;
  CellRow shortest{.size = npos}, shortestSoFar = shortest, longest;
  Index count = 0;
  while (const auto row = reader.next()) {
    ++count;
    if (row->size < shortestSoFar.size) shortestSoFar = *row;
    if (isText(*row)) continue;
    body.rows = count;
    shortest = shortestSoFar;
    if (row->size > longest.size) longest = *row;
    holds.resize(longest.size);
    if (std::find(holds.begin(), holds.begin() + static_cast<Index>(row->size), false) ==
        holds.begin() + static_cast<Index>(row->size)) {
      continue;
    }
    row->each([&](size_t column, std::string_view cell) {
      if (!holds[column] && !cell.empty() && !isWord(cell)) holds[column] = true;
    });
  }
  // In a single row, only the first word is surely not a mistyped number.
  if (body.rows == 1) std::fill(holds.begin() + 1, holds.end(), true);
  while (!holds.empty() && !holds.back()) holds.pop_back();
  if (holds.empty()) return fail(ErrorCode::BadFile, "it holds no numbers.");
  if (shortest.size >= holds.size()) return {};
  return fail(ErrorCode::BadFile, "line {} has {}, but line {} has {}.", shortest.line,
              countOf(static_cast<Index>(shortest.size), "cell"), longest.line, longest.size);
}

/// Nothing in a file tells pandas' own labels from values that count up.
Result<void> checkForLabels(const TableBody& body, const CellRow& first) {
  TableBody top = body;
  top.rows = 1;
  Index count = 0;
  const auto countsUp = [&](Index, size_t, std::string_view cell) {
    return cell == std::to_string(count++);
  };
  const auto isFirstOrDecimal = [](Index, size_t column, std::string_view cell) {
    return column == 0 || cell.find_first_of(".,") != npos;
  };
  const bool row = body.rows > 1 && top.all(countsUp);
  // Two rows of whole numbers start with 0 and 1 too often for that to mean anything.
  const bool column = body.rows > 1 && body.holdsValues[0] && body.columns() > 1 &&
                      countedRows(body.start) == body.rows &&
                      (body.rows > 2 || top.all(isFirstOrDecimal));
  if (!row && !column) return {};
  return fail(ErrorCode::BadFile,
              "{} counts from 0, as pandas' {} does. Save with header=False, index=False. If these "
              "are values, write the 0 as 0.0, or start with the line: # shape [{}x{}]",
              row ? fmt::format("line {}", first.line) : "column 1", row ? "header" : "index",
              body.rows, body.columns());
}

}  // namespace

Result<TableBody> findBody(std::string_view text, char separator) {
  TableBody body{RowReader(text, separator)};
  const CellRow header = takeHeader(body.start).value_or(CellRow());
  MATLENS_CHECK(measure(body));
  const CellRow first = body.start.peek().value_or(CellRow());

  const bool isSeries = separator == ' ' && first.size == 2 && text.find("dtype: ") != npos;
  const bool hasGap = header.size > 0 && leavesOutIndex(header, first);
  body.printedByPandas = isSeries || (hasGap && separator == ' ');
  const bool namesEveryColumn = header.size >= body.holdsValues.size();
  // pandas writes its index under an empty corner, and gives that a name when it reads it back.
  const bool hasCorner =
      header.size == first.size &&
      (header.front().empty() || header.front() == "Unnamed: 0" || countsColumns(header, 1));
  if ((isSeries || hasGap || hasCorner) && body.holdsValues.size() > 1) {
    body.holdsValues[0] = false;
  } else if (!namesEveryColumn) {
    if (const auto checked = checkForLabels(body, first); !checked) body.doubt = checked.error();
  }
  return body;
}

}  // namespace matlens
