#include "engine/io/csv.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <ostream>

#include "engine/io/cell_number.h"
#include "engine/io/contents.h"
#include "engine/io/nested_list.h"
#include "engine/io/printed_values.h"
#include "engine/io/table_body.h"
#include "engine/platform/atomic_file.h"

namespace matlens {
namespace {

constexpr size_t npos = std::string_view::npos;
constexpr std::string_view shapeComment = "# shape ";

/// The separator that makes the most rows of numbers out of the start of the text.
char chooseSeparator(std::string_view text) {
  if (text.starts_with("sep=") && text.size() > 4) return text[4];
  char best = '\t';
  std::pair<size_t, size_t> bestScore;
  for (const char separator : {'\t', ';', '|', ',', ' '}) {
    std::pair<size_t, size_t> score;  // Whole rows, then single cells for a table with a bad one.
    RowReader reader(text.substr(0, 1 << 16), separator);
    while (const auto row = reader.next()) {
      if (row->size < 2) continue;
      size_t numbers = 0, others = 0;
      row->each([&](size_t column, std::string_view cell) {
        numbers += looksNumeric(cell);
        others += cell.empty() || ((column == 0 || column + 1 == row->size) && isWord(cell));
      });
      score.first += numbers > 0 && numbers + others == row->size;
      score.second += numbers;
    }
    if (score.first > bestScore.first || (bestScore.first == 0 && score > bestScore)) {
      best = separator;
      bestScore = score;
    }
  }
  return best;
}

/// What the cells show of one mark, the point or the comma.
struct MarkUse {
  std::string_view decimal;      ///< A cell in which it marks decimals: 0.5
  std::string_view either;       ///< One in which it might: 1.234
  bool groupsThousands = false;  ///< It surely does somewhere: 1.234.567

  void note(std::string_view cell, std::string_view mark) {
    if (!decimal.empty() || cell.find(mark[0]) == npos) return;
    if (!isGrouped(cell, mark)) {
      decimal = cell;
    } else if (cell.find(mark) != cell.rfind(mark)) {
      groupsThousands = true;
    } else if (either.empty()) {
      either = cell;
    }
  }
};

Result<char> chooseDecimalMark(const TableBody& body, char separator, bool mayHaveCommas) {
  MarkUse point, comma;
  bool hasBareNumber = false;
  body.all([&](Index, size_t, std::string_view cell) {
    point.note(cell, ".");
    comma.note(cell, ",");
    hasBareNumber = hasBareNumber || cell.find('.') == npos;
    return mayHaveCommas || point.decimal.empty();
  });
  if (!point.decimal.empty() && !comma.decimal.empty()) {
    return fail(ErrorCode::BadFile, "it mixes decimal points ({}) and decimal commas ({}).",
                excerpt(point.decimal), excerpt(comma.decimal));
  }
  if (!point.decimal.empty()) return '.';
  if (!comma.decimal.empty() || point.groupsThousands) return ',';
  if (comma.groupsThousands) return '.';
  if (!comma.either.empty()) {
    // Semicolons are used where the comma is taken.
    if (separator == ';' && point.either.empty()) return ',';
    return fail(ErrorCode::BadFile,
                "the comma in '{}' could mark decimals or thousands. Use a decimal point and no "
                "other mark.",
                excerpt(comma.either));
  }
  // Where the point marks thousands, spreadsheets write neither commas nor blanks between cells.
  const bool mayGroup = separator == ';' || (separator != ',' && separator != ' ' && hasBareNumber);
  if (point.either.empty() || !mayGroup) return '.';
  return fail(ErrorCode::BadFile,
              "the point in '{0}' could mark decimals or thousands. Write {0}0 for decimals, or "
              "save without separators of thousands.",
              excerpt(point.either));
}

/// What `saveCsv` noted, if it still fits.
std::optional<Shape> notedShape(std::string_view text, Index values) {
  if (!text.starts_with(shapeComment)) return {};
  Shape shape;
  const char* end = text.data() + text.size();
  for (const char* at = text.data() + shapeComment.size();
       at != end && (*at == '[' || *at == 'x');) {
    Index size = 0;
    at = std::from_chars(at + 1, end, size).ptr;
    if (size > 0) shape.push_back(size);
  }
  return checkLimits(shape) && elementCount(shape) == values ? std::optional(shape) : std::nullopt;
}

Result<TensorFile> readTable(std::string_view text) {
  const char separator = chooseSeparator(text);
  MATLENS_TRY(const TableBody body, findBody(text, separator));
  const Shape matrix{body.rows, body.columns()};
  // The note vouches for the cells: all are values, and a point is a decimal point.
  const std::optional<Shape> noted = notedShape(text, elementCount(matrix));
  if (body.doubt && !noted) return Failure(*body.doubt);
  const bool mayHaveCommas = text.find(separator == ',' ? '"' : ',') != npos;
  MATLENS_TRY(const char decimalMark,
              noted && !mayHaveCommas ? '.' : chooseDecimalMark(body, separator, mayHaveCommas));

  PrintedValues values;
  MATLENS_CHECK(values.reserve(elementCount(matrix)));
  Result<void> read;
  body.all([&](Index line, size_t column, std::string_view cell) {
    if ((decimalMark == '.' && values.add(cell)) || values.add(plainNumber(cell, decimalMark)))
      return true;
    read = fail(ErrorCode::BadFile, "line {}, column {} {}.", line, column + 1,
                cell.empty() ? "is empty. Write 0 or nan there"
                             : fmt::format("holds '{}', which is not a number", excerpt(cell)));
    return false;
  });
  MATLENS_CHECK(read);
  return std::move(values).finish(noted.value_or(matrix),
                                  body.printedByPandas ? Notation::ByColumn : Notation::Unknown);
}

/// Whether `parseCsv` might doubt this matrix: take its first row or column for pandas' labels, or
/// the 2.125 below a 1 for thousands.
bool needsNote(const Tensor& matrix) {
  const Index rows = matrix.shape()[0], columns = matrix.shape()[1];
  const auto all = [&](Index count, Index stride, auto test) {
    for (Index i = 0; i < count; ++i) {
      if (!test(matrix.at(i * stride), static_cast<double>(i))) return false;
    }
    return true;
  };
  const auto isThousandths = [&](Value value, double) {
    const std::string text = exactText(value, matrix.dtype());
    return text.find('.') == npos || isGrouped(text, ".");
  };
  const auto isWhole = [](Value value, double) { return value == std::trunc(value.real()); };
  return rows > 1 && (all(columns, 1, std::equal_to()) || all(rows, columns, std::equal_to()) ||
                      (columns == 1 && all(rows, 1, isThousandths) && !all(rows, 1, isWhole)));
}

}  // namespace

Result<TensorFile> parseCsv(std::string_view text) {
  Result<TensorFile> table = readTable(text);
  const auto has = [&](std::string_view part) { return text.find(part) != npos; };
  if (!table && table.error().code != ErrorCode::Limit &&
      (has(" ...") || has(" \\\n") || has(" \\\r"))) {
    return fail(ErrorCode::BadFile,
                "the printout leaves values out (...) or wraps its rows. Print df.to_string(), or "
                "save it with df.to_csv.");
  }
  return table;
}

Result<void> saveCsv(const std::filesystem::path& path, const Tensor& tensor) {
  const Shape& shape = tensor.shape();
  if (tensor.size() == 0) {
    return fail(ErrorCode::BadArgument, "A .csv file cannot hold the empty shape {}. Write .npy.",
                formatShape(shape));
  }
  return writeFile(path, [&](std::ostream& out) {
    if (shape.size() != 2 || needsNote(tensor))
      out << fmt::format("{}[{}]\n", shapeComment, fmt::join(shape, "x"));
    const Index columns = shape.empty() ? 1 : shape.back();
    for (Index i = 0; i < tensor.size() && out; ++i) {
      out << exactText(tensor.at(i), tensor.dtype()) << ((i + 1) % columns == 0 ? '\n' : ',');
    }
  });
}

}  // namespace matlens
