#include "engine/io/nested_list.h"

#include <algorithm>
#include <utility>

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
  size_t first = npos;
  for (const std::string_view name : {"array(", "tensor(", "matrix(", "constant("}) {
    const size_t at = start.find(name);
    if (at == npos) continue;
    const std::string_view before = std::string_view(start).substr(0, at);
    if (at == 0 || !isNamePart(start[at - 1]) || before.ends_with("as") ||
        before.ends_with("to_")) {
      first = std::min(first, at + name.size());
    }
  }
  return first;
}

/// The bracket that opens the values: not that of `shape=[2, 3]`, `float32[2, 3]` or `a[2][3]`.
size_t listStart(std::string_view text) {
  for (size_t at = text.find_first_of("[{"); at != npos; at = text.find_first_of("[{", at + 1)) {
    const std::string_view before = trimmed(text.substr(0, at));
    if (before.empty() ||
        (!before.ends_with("shape=") && !before.ends_with(']') && !isNamePart(before.back()))) {
      return at;
    }
  }
  return npos;
}

std::optional<DType> statedType(std::string_view text) {
  const size_t at = text.find("dtype=");
  if (at == npos) return {};
  text.remove_prefix(at + 6);
  const auto type = parseDType(text.substr(0, text.find_first_of(",)> \n")));
  return type ? std::optional(*type) : std::nullopt;
}

/// A call that only holds what is in it, as `array(` and `np.float32(` do, and `sqrt(` does not.
struct Wrapper {
  size_t length = 0;  ///< As far as its contents. 0 if there is no such call.
  bool isArray = false;
  std::optional<DType> type;
};

Wrapper wrapperAt(std::string_view text) {
  if (text.starts_with("<tf.Tensor:")) {
    const size_t length = afterConstructor(text);
    return {length < text.find('>') ? length : 0, true};
  }
  if (text.empty() || std::isalpha(static_cast<unsigned char>(text[0])) == 0) return {};
  size_t open = 0;
  while (open < text.size() && (isNamePart(text[open]) || text[open] == '.')) ++open;
  if (!text.substr(open).starts_with('(')) return {};
  if (afterConstructor(text.substr(0, open + 1)) != npos) return {open + 1, true};
  const std::string_view name = text.substr(0, open);
  TensorFile element;
  if (!setElementType(name.substr(name.rfind('.') + 1), element)) return {};
  // Python's float is a double, and C's is not.
  return {open + 1, false, name == "float" ? std::nullopt : element.dtype};
}

/// Without what a programming language adds to a number: `'inf'`, `-np.inf`, `np.True_`.
std::string bareLiteral(std::string_view word) {
  std::string bare(word);
  for (const std::string_view part : {"'", "\"", "np.", "numpy.", "math.", "torch.", "_"})
    bare = replaceAll(std::move(bare), part, "");
  return bare;
}

class ListReader {
 public:
  explicit ListReader(std::string_view text) : rest_(text) {}

  /// Reads the list or the number that the text starts with, in any wrappers.
  Result<void> readItem(size_t depth, size_t wrappers = 0) {
    if (std::max(depth, wrappers) > maxRank)
      return fail(ErrorCode::Limit, "A list may be nested {} deep.", maxRank);
    const Wrapper wrapper = wrapperAt(rest_);
    if (wrapper.length == 0) return opensList() ? readList(depth) : readValue(depth);
    const Index before = values.size();
    rest_.remove_prefix(wrapper.length);
    skipBlanks();
    MATLENS_CHECK(readItem(depth, wrappers + 1));
    skipBlanks();
    const std::string_view options = wrapper.isArray ? takeOptions() : "";
    if (!rest_.starts_with(')'))
      return fail(ErrorCode::BadArgument, "Expected ')' at '{}'.", excerpt(rest_, 16));
    rest_.remove_prefix(rest_.starts_with(")>") ? 2 : 1);
    noteType(wrapper.isArray ? statedType(options) : wrapper.type, values.size() - before,
             wrapper.isArray ? Notation::Printout : Notation::Exact);
    return {};
  }

  std::string_view rest() const { return trimmed(rest_); }

  /// `stated` is the type that stands around the whole list.
  TensorFile finish(std::optional<DType> stated) {
    if (stated) return std::move(values).finish(shape, Notation::Printout, stated);
    if (typed_ < values.size()) return std::move(values).finish(shape, Notation::Unknown);
    return std::move(values).finish(shape, notation_, type_);
  }

  Shape shape;
  PrintedValues values;

 private:
  void skipBlanks() {
    for (;;) {
      rest_.remove_prefix(std::min(rest_.find_first_not_of(blanks), rest_.size()));
      if (!rest_.starts_with("//") && !rest_.starts_with("/*")) return;
      const std::string_view end = rest_[1] == '/' ? "\n" : "*/";
      rest_.remove_prefix(std::min(rest_.find(end, 2), rest_.size() - end.size()) + end.size());
    }
  }

  /// A tuple does, but not the (1+2j) of a complex number.
  bool opensList() const {
    if (!rest_.starts_with('(')) return rest_.starts_with('[') || rest_.starts_with('{');
    const size_t next = rest_.find_first_of(",[()", 1);
    return next != npos && rest_[next] != ')';
  }

  /// Such as `, device='cuda:0', place=Place(cpu)`, up to the parenthesis that ends them.
  std::string_view takeOptions() {
    size_t end = 0;
    for (int open = 0; rest_.starts_with(',') && end < rest_.size(); ++end) {
      open += (rest_[end] == '(') - (rest_[end] == ')');
      if (open < 0) break;
    }
    return std::exchange(rest_, rest_.substr(end)).substr(0, end);
  }

  /// The items of a list give it a type only if all name the same.
  void noteType(std::optional<DType> type, Index count, Notation notation) {
    if (!type || (type_ && type != type_)) return;
    if (!type_ || notation != Notation::Exact) notation_ = notation;
    type_ = type;
    typed_ += count;
  }

  Result<void> readList(size_t depth) {
    if (depth == maxRank) return fail(ErrorCode::Limit, "A list may be nested {} deep.", maxRank);
    const char closing = rest_[0] == '(' ? ')' : ']';
    const auto isClosed = [&] { return rest_.starts_with(closing) || rest_.starts_with('}'); };
    rest_.remove_prefix(1);
    Index count = 0;
    for (skipBlanks(); !isClosed(); skipBlanks(), ++count) {
      if (rest_.empty())
        return fail(ErrorCode::BadArgument, "The closing '{}' is missing.", closing);
      MATLENS_CHECK(readItem(depth + 1));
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

  std::string_view peekWord(size_t from) const {
    const size_t close = rest_.starts_with('(') ? rest_.find(')') : npos;
    return rest_.substr(0, close != npos ? close + 1 : rest_.find_first_of(" \t\r\n,[]{})/", from));
  }

  Result<void> readValue(size_t depth) {
    if (values.size() == 0) shape.resize(depth);
    if (shape.size() != depth) {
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
    const bool hasSuffix = (word.ends_with('f') || word.ends_with('F')) && !isNumber(word);
    if (hasSuffix && values.add(word.substr(0, word.size() - 1))) {
      noteType(DType::F32, 1, Notation::Unknown);
    } else if (!values.add(word) && !values.add(bareLiteral(word))) {
      return fail(ErrorCode::BadArgument, "Expected a number at '{}'.", excerpt(rest_, 16));
    }
    rest_.remove_prefix(word.size());
    return {};
  }

  std::string_view rest_;
  std::optional<DType> type_;
  Index typed_ = 0;  ///< How many values name `type_`.
  Notation notation_ = Notation::Unknown;
};

/// The 3.5 of `tensor(3.5)`, or nothing.
std::string_view scalarIn(std::string_view text) {
  const size_t start = afterConstructor(text);
  if (start == npos) return {};
  const std::string_view word =
      trimmed(text.substr(start, text.find_first_of(",)", start) - start));
  return isNumber(word) ? word : "";
}

/// Where the values start: at their list, at a tuple of arrays, or at a lone number.
size_t valuesStart(std::string_view text) {
  const size_t list = listStart(text), call = afterConstructor(text);
  if (text.starts_with('(') && wrapperAt(trimmed(text.substr(1))).isArray) return 0;
  if (call < list && (text.substr(call).starts_with('(') || list == npos)) return call;
  return list;
}

/// At least as many as there are numbers.
Index countWords(std::string_view text) {
  Index count = 0;
  bool inWord = false;
  for (const char c : text) {
    const bool belongs = c > ' ' && c != ',' && c != '[' && c != ']';
    count += belongs && !inWord;
    inWord = belongs;
  }
  return count;
}

}  // namespace

bool isNestedList(std::string_view text) {
  text = trimmed(text);
  const size_t start = listStart(text);
  if (start == npos) {
    const size_t call = afterConstructor(text);
    return !scalarIn(text).empty() || (call != npos && text.substr(call).starts_with("(("));
  }
  if (afterConstructor(text) <= start) return true;
  const std::string_view before = trimmed(text.substr(0, start));
  const std::string_view inside = trimmed(text.substr(start + 1));
  const Wrapper wrapper = wrapperAt(inside.substr(inside.starts_with('(') ? 1 : 0));
  const bool nested = inside.starts_with('[') || inside.starts_with('{') || wrapper.isArray;
  // An assignment may stand before it, as in `float a[2][2] = {{`.
  if (!before.empty() && (!before.ends_with('=') || before.find_first_of("#:(\n") != npos ||
                          !(nested || text[start] == '{'))) {
    return false;
  }
  if (nested || wrapper.type || inside.starts_with("//") || inside.starts_with("/*")) return true;
  if (inside.find_first_not_of("0123456789+-.eEjfFina,; \t\r\n()]}") != npos) return false;
  const size_t rowEnd = inside.find(';');
  return (inside.find('.') != npos && inside.find("...") == npos) ||
         (rowEnd < inside.find_first_of("]}fFina(") &&
          trimmed(inside.substr(0, rowEnd)).find_first_of(", ") != npos);
}

Result<TensorFile> parseNestedList(std::string_view text) {
  const size_t start = valuesStart(text);
  if (start == npos) return fail(ErrorCode::BadArgument, "The opening '[' is missing.");
  std::string_view list = text.substr(start);
  std::string rows;
  if (list.find(';') < list.find_first_of("[]{}", 1) && list.starts_with('[')) {  // MATLAB's rows.
    list = rows = "[" + replaceAll(std::string(list), ";", "][") + "]";
  }
  ListReader reader(list);
  MATLENS_CHECK(reader.values.reserve(countWords(list)));
  MATLENS_CHECK(reader.readItem(0));
  // Only a call's own options may follow. A second array must not be dropped unseen.
  const std::string_view before = text.substr(0, start), after = reader.rest();
  if (afterConstructor(before) == npos ? !after.empty() && after != ";"
                                       : afterConstructor(after) != npos) {
    return fail(ErrorCode::BadArgument, "'{}' follows the closing bracket.", excerpt(after, 16));
  }
  return reader.finish(statedType(before) ? statedType(before) : statedType(after));
}

std::string exactText(Value value, DType type) {
  const auto part = [&](double number, std::string_view format) {
    return isDoublePrecision(type) ? fmt::format(fmt::runtime(format), number)
                                   : fmt::format(fmt::runtime(format), static_cast<float>(number));
  };
  return part(value.real(), "{}") + (isComplex(type) ? part(value.imag(), "{:+}j") : "");
}

std::string toNestedList(const Shape& shape, DType type, const std::function<Value(Index)>& at) {
  const Shape strides = rowMajorStrides(shape);
  std::string list(shape.size(), '[');
  for (Index i = 0; i < elementCount(shape); ++i) {
    if (i > 0) {
      const size_t ended = std::count_if(strides.begin(), strides.end() - 1,
                                         [&](Index stride) { return i % stride == 0; });
      list += std::string(ended, ']') + ", " + std::string(ended, '[');
    }
    list += exactText(at(i), type);
  }
  return list + std::string(shape.size(), ']');
}

std::string toNestedList(const TensorFile& file) {
  ElementReader reader(file);
  return toNestedList(file.shape, promote(*file.dtype, DType::F64),
                      [&](Index i) { return reader.at(i); });
}

}  // namespace matlens
