#include "engine/io/nested_list.h"

#include <algorithm>

#include "engine/core/text.h"
#include "engine/io/contents.h"
#include "engine/io/printed_values.h"

namespace matlens {
namespace {

constexpr size_t npos = std::string_view::npos;
constexpr std::string_view blanks = " \t\r\n";

bool isNamePart(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

/// Just after `array(` or `tensor(`, unless that only ends a longer name such as `ShapedArray(`.
size_t afterConstructor(std::string_view text) {
  const std::string start = lowerCase(text.substr(0, 1024));
  for (const std::string_view name : {"array(", "tensor(", "matrix(", "constant("}) {
    const size_t at = start.find(name);
    if (at == npos) continue;
    const std::string_view before = std::string_view(start).substr(0, at);
    if (at == 0 || !isNamePart(start[at - 1]) || before.ends_with("as") ||
        before.ends_with("to_")) {
      return at + name.size();
    }
  }
  return npos;
}

/// The bracket that opens the values: not that of `shape=[2, 3]` or `float32[2, 3]`.
size_t listStart(std::string_view text) {
  for (size_t at = text.find_first_of("[{"); at != npos; at = text.find_first_of("[{", at + 1)) {
    const std::string_view before = trimmed(text.substr(0, at));
    if (before.empty() || (!before.ends_with("shape=") && !isNamePart(before.back()))) return at;
  }
  return npos;
}

/// The 3.5 of `tensor(3.5)`, or nothing.
std::string_view scalarIn(std::string_view text) {
  const size_t start = afterConstructor(text);
  if (start == npos) return {};
  const std::string_view word =
      trimmed(text.substr(start, text.find_first_of(",)", start) - start));
  return isNumber(word) ? word : "";
}

std::optional<DType> statedType(std::string_view text) {
  const size_t at = text.find("dtype=");
  if (at == npos) return {};
  text.remove_prefix(at + 6);
  const auto type = parseDType(text.substr(0, text.find_first_of(",)> \n")));
  return type ? std::optional(*type) : std::nullopt;
}

class ListReader {
 public:
  explicit ListReader(std::string_view text) : rest_(text) {}

  /// Reads the list that the text starts with.
  Result<void> readList(size_t depth) {
    if (depth == maxRank) return fail(ErrorCode::Limit, "A list may be nested {} deep.", maxRank);
    rest_.remove_prefix(1);
    Index count = 0;
    for (skipBlanks(); rest_.find_first_of("]}") != 0; skipBlanks(), ++count) {
      if (rest_.empty()) return fail(ErrorCode::BadArgument, "The closing ']' is missing.");
      MATLENS_CHECK(rest_[0] == '[' || rest_[0] == '{' ? readList(depth + 1) : readValue(depth));
      skipBlanks();
      if (rest_.starts_with(',')) rest_.remove_prefix(1);
    }
    rest_.remove_prefix(1);
    if (count == 0) {
      return fail(ErrorCode::BadArgument,
                  "A list is empty. For an empty tensor give a shape, such as 0, 3.");
    }
    if (shape[depth] != 0 && shape[depth] != count) {
      return fail(ErrorCode::BadArgument,
                  "The rows differ in length: one has {} and the first has {}.", count,
                  shape[depth]);
    }
    shape[depth] = count;
    return {};
  }

  std::string_view rest() const { return trimmed(rest_); }

  Shape shape;
  PrintedValues values;

 private:
  void skipBlanks() {
    rest_.remove_prefix(std::min(rest_.find_first_not_of(blanks), rest_.size()));
  }

  std::string_view peekWord(size_t from) const {
    return rest_.substr(0, rest_.find_first_of(" \t\r\n,[]{}", from));
  }

  Result<void> readValue(size_t depth) {
    if (shape.empty()) shape.resize(depth + 1);
    if (shape.size() != depth + 1) {
      return fail(ErrorCode::BadArgument, "Numbers and lists are mixed at one depth.");
    }
    std::string_view word = peekWord(0);
    // NumPy pads the real part of a complex number: `1.5 +2.j`.
    if (const size_t next = rest_.find_first_not_of(' ', word.size());
        next != npos && (rest_[next] == '+' || rest_[next] == '-') && !word.ends_with('j')) {
      const std::string_view both =
          peekWord(std::min(rest_.find_first_not_of(' ', next + 1), rest_.size()));
      if (both.ends_with('j') && isNumber(both)) word = both;
    }
    if (word == "..." || word == "…") {
      return fail(
          ErrorCode::BadArgument,
          "The printout leaves values out (...). Print x.tolist(), or save it with np.save.");
    }
    if (!values.add(word)) {
      return fail(ErrorCode::BadArgument, "Expected a number at '{}'.", excerpt(rest_, 16));
    }
    rest_.remove_prefix(word.size());
    return {};
  }

  std::string_view rest_;
};

}  // namespace

bool isNestedList(std::string_view text) {
  const size_t start = listStart(text);
  if (start == npos) return !scalarIn(text).empty();
  if (afterConstructor(text) <= start) return true;
  if (!trimmed(text.substr(0, start)).empty()) return false;
  const std::string_view inside = trimmed(text.substr(start + 1));
  if (inside.starts_with('[') || inside.starts_with('{')) return true;
  if (inside.find_first_not_of("0123456789+-.eEj,; \t\r\n]}") != npos) return false;
  const size_t rowEnd = inside.find(';');
  return (inside.find('.') != npos && inside.find("...") == npos) ||
         (rowEnd != npos && trimmed(inside.substr(0, rowEnd)).find_first_of(", ") != npos);
}

Result<TensorFile> parseNestedList(std::string_view text) {
  const size_t start = listStart(text);
  if (start == npos) {
    PrintedValues scalar;
    if (!scalar.add(scalarIn(text)))
      return fail(ErrorCode::BadArgument, "The opening '[' is missing.");
    return scalar.finish({}, statedType(text));
  }
  std::string list(text.substr(start));
  if (list.find(';') < list.find_first_of("[]{}", 1)) {  // MATLAB's rows.
    list = "[" + replaceAll(std::move(list), ";", "][") + "]";
  }
  ListReader reader(list);
  MATLENS_CHECK(reader.readList(0));
  if (start == 0 && !reader.rest().empty() && reader.rest() != ";") {
    return fail(ErrorCode::BadArgument, "'{}' follows the closing bracket.",
                excerpt(reader.rest(), 16));
  }
  return reader.values.finish(reader.shape, statedType(text));
}

std::string exactText(Value value, DType type) {
  const auto part = [&](double number, std::string_view format) {
    return isDoublePrecision(type) ? fmt::format(fmt::runtime(format), number)
                                   : fmt::format(fmt::runtime(format), static_cast<float>(number));
  };
  return part(value.real(), "{}") + (isComplex(type) ? part(value.imag(), "{:+}j") : "");
}

std::string toNestedList(const TensorFile& file) {
  ElementReader reader(file);
  const Shape strides = rowMajorStrides(file.shape);
  std::string list(file.shape.size(), '[');
  for (Index i = 0; i < elementCount(file.shape); ++i) {
    if (i > 0) {
      const size_t ended = std::count_if(strides.begin(), strides.end() - 1,
                                         [&](Index stride) { return i % stride == 0; });
      list += std::string(ended, ']') + ", " + std::string(ended, '[');
    }
    list += exactText(reader.at(i), promote(*file.dtype, DType::F64));
  }
  return list + std::string(file.shape.size(), ']');
}

}  // namespace matlens
