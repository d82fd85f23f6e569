#include "engine/core/shape_text.h"

#include <algorithm>
#include <charconv>

#include <fmt/format.h>
#include "engine/core/text.h"

namespace matlens {
namespace {

constexpr size_t maxTextLength = 8192;

bool isDigit(char c) { return c >= '0' && c <= '9'; }
bool isLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
bool isNamePart(char c) { return isLetter(c) || isDigit(c); }

/// Removes brackets and what libraries print before them: `torch.Size(`, `f32[`, `shape=(`.
Result<std::string_view> unwrap(std::string_view text, std::optional<DType>& dtype) {
  constexpr std::string_view opening = "([{";
  constexpr std::string_view closing = ")]}";
  for (size_t at = text.find_first_of(opening); at != std::string_view::npos;
       at = text.find_first_of(opening)) {
    const std::string_view label = trimmed(text.substr(0, at));
    if (!label.empty() && (!isLetter(label[0]) || label.find(',') != std::string_view::npos)) {
      return fail(ErrorCode::BadArgument, "Brackets go around the whole shape, as in [8, 128].");
    }
    if (const auto labelled = parseDType(label)) dtype = *labelled;
    const char expected = closing[opening.find(text[at])];
    if (text.back() != expected) {
      return fail(ErrorCode::BadArgument, "The closing '{}' is missing.", expected);
    }
    text = trimmed(text.substr(at + 1, text.size() - at - 2));
  }
  return text;
}

/// In `BxTx64` each x separates. A word with any other small letter is a name.
std::string withCrosses(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    const size_t length = std::ranges::find_if_not(text, isNamePart) - text.begin();
    const std::string word(text.substr(0, std::max<size_t>(length, 1)));
    const bool joined = word.front() != 'x' && word.back() != 'x' &&
                        std::ranges::none_of(word, [](char c) { return c >= 'a' && c != 'x'; });
    result += joined ? replaceAll(word, "x", "×") : word;
    text.remove_prefix(word.size());
  }
  return result;
}

class ShapeReader {
 public:
  ShapeReader(std::string_view text, NameScope& scope) : rest_(text), scope_(scope) {}

  Result<NamedShape> read() {
    NamedShape shape;
    while (!rest_.empty()) {
      MATLENS_CHECK(readAxis(shape));
      if (takeCross() && rest_.empty()) {
        return fail(ErrorCode::BadArgument, "A size is missing after the last 'x'.");
      }
      if (!take(",")) take(";");
    }
    MATLENS_CHECK(checkLimits(shape.sizes));
    return shape;
  }

 private:
  bool take(std::string_view token) {
    if (!rest_.starts_with(token)) return false;
    rest_ = trimmed(rest_.substr(token.size()));
    return true;
  }

  /// An `x` separates sizes unless it begins a name.
  bool takeCross() {
    if (take("×")) return true;
    return (rest_.size() < 2 || !isLetter(rest_[1])) && (take("x") || take("X"));
  }

  std::string_view peekWhile(bool (*belongs)(char)) const {
    return rest_.substr(0, std::ranges::find_if_not(rest_, belongs) - rest_.begin());
  }

  /// The name at the start, which may be that of an unnamed size: `?` or `?2`.
  std::string_view peekName() const {
    if (rest_.starts_with('?')) return rest_.substr(0, rest_.find_first_not_of("0123456789", 1));
    return rest_.empty() || isDigit(rest_[0]) ? "" : peekWhile(isNamePart);
  }

  std::string_view since(std::string_view start) const {
    return trimmed(start.substr(0, start.size() - rest_.size()));
  }

  void use(const std::string& name) {
    if (std::ranges::count(scope_.used, name) + std::ranges::count(scope_.derived, name) == 0)
      scope_.used.push_back(name);
  }

  Result<void> readAxis(NamedShape& shape) {
    const std::string_view whole = rest_;
    std::string name(peekName());
    const bool labelled =
        !name.empty() && trimmed(rest_.substr(name.size())).find_first_of("=:") == 0;
    if (labelled) {
      take(name);
      take(rest_.substr(0, 1));
    }
    const std::string_view start = rest_;
    MATLENS_TRY(const SymbolicSize size, labelled&& takeUnnamed() ? lookUp(name) : readProduct());
    const bool hasName = since(start) != "None" && std::ranges::any_of(since(start), [](char c) {
                           return isLetter(c) && c != '_';
                         });
    if (labelled) {
      scope_.sizes[name] = size;
      if (hasName) scope_.derived.push_back(name);
      use(name);
    } else {
      name = hasName ? since(start) : "";
    }
    shape.sizes.push_back(size.value);
    shape.names.push_back(name);
    shape.symbols.push_back(size);
    shape.sources.emplace_back(since(whole));
    return {};
  }

  Result<SymbolicSize> readProduct() {
    SymbolicSize size;
    Shape factors;
    do {
      MATLENS_TRY(const SymbolicSize factor, readFactor());
      factors.push_back(factor.value);
      MATLENS_CHECK(checkLimits(factors));
      size = size * factor;
    } while (take("*") || take("·"));
    if (std::ranges::any_of(size.unknowns,
                            [](const auto& power) { return power.exponent > maxRank; }))
      return fail(ErrorCode::Limit, "A size may have up to {} factors.", maxRank);
    return size;
  }

  bool takeUnnamed() {
    if (peekName() == "?" || peekName() == "None") return take(peekName());
    return rest_.starts_with("-1") && (rest_.size() == 2 || !isDigit(rest_[2])) && take("-1");
  }

  SymbolicSize lookUp(const std::string& name) {
    use(name);
    return scope_.sizes.try_emplace(name, SymbolicSize::unknown(name)).first->second;
  }

  Result<SymbolicSize> readFactor() {
    if (rest_.empty()) return fail(ErrorCode::BadArgument, "A size is missing at the end.");
    if (isDigit(rest_[0])) return readNumber().map(SymbolicSize::known);
    if (takeUnnamed())
      return lookUp(++scope_.unnamed == 1 ? "?" : fmt::format("?{}", scope_.unnamed));
    const std::string name(peekName());
    if (name.empty()) {
      return fail(ErrorCode::BadArgument,
                  "Expected a size of 0 or more at '{}'. A shape looks like 8, 128, 768.", rest_);
    }
    take(name);
    return lookUp(name);
  }

  Result<Index> readNumber() {
    const std::string_view source = peekWhile([](char c) { return isDigit(c) || c == '_'; });
    const std::string digits = replaceAll(std::string(source), "_", "");
    const std::string_view after = rest_.substr(source.size(), 1);
    if (!after.empty() && after != "x" && after != "X" && (isLetter(after[0]) || after == ".")) {
      return fail(ErrorCode::BadArgument, "Sizes are whole numbers, but '{}' is followed by '{}'.",
                  source, after);
    }
    if (digits.size() > 1 && digits[0] == '0') {
      return fail(ErrorCode::BadArgument,
                  "'{}' starts with 0. Commas and spaces separate axes, so write 1024, not 1,024.",
                  source);
    }
    Index size = 0;
    if (std::from_chars(digits.data(), digits.data() + digits.size(), size).ec != std::errc()) {
      return fail(ErrorCode::Limit, "The size {} is more than the limit of 2^58.", source);
    }
    take(source);
    return size;
  }

  std::string_view rest_;
  NameScope& scope_;
};

}  // namespace

Result<NamedShape> parseShape(std::string_view text, Dimensions& known) {
  NameScope scope;
  for (const auto& [name, size] : known) scope.sizes[name] = SymbolicSize::known(size);
  MATLENS_TRY(NamedShape shape, parseOpenShape(text, scope));
  for (const std::string& name : scope.used) {
    if (scope.sizes[name].isKnown()) continue;
    if (name[0] == '?')
      return fail(ErrorCode::BadArgument, "An unknown size (?, None or -1) needs a number here.");
    return fail(ErrorCode::BadArgument, "'{0}' has no size. Give it one, as in {0}=8.", name);
  }
  for (const auto& [name, size] : scope.sizes) known[name] = size.value;
  return shape;
}

Result<NamedShape> parseOpenShape(std::string_view text, NameScope& scope) {
  if (text.size() > maxTextLength) {
    return fail(ErrorCode::Limit, "A shape may have up to {} characters.", maxTextLength);
  }
  // Web pages and Chinese keyboards give these in place of a space and a comma.
  const std::string plain = replaceAll(replaceAll(std::string(text), "\u00a0", " "), "\uff0c", ",");
  std::optional<DType> dtype;
  MATLENS_TRY(const std::string_view inner, unwrap(trimmed(plain), dtype));
  const std::string sizes = withCrosses(inner);
  MATLENS_TRY(NamedShape shape, ShapeReader(sizes, scope).read());
  shape.dtype = dtype;
  return shape;
}

std::string joinAxes(const std::vector<std::string>& sources, std::optional<DType> dtype) {
  const std::string axes = fmt::format("{}", fmt::join(sources, ", "));
  if (dtype) return fmt::format("{}[{}]", traits(*dtype).name, axes);
  return sources.empty() ? "[]" : axes;
}

}  // namespace matlens
