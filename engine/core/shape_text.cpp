#include "engine/core/shape_text.h"

#include <algorithm>
#include <charconv>

#include "engine/core/text.h"

namespace matlens {
namespace {

constexpr size_t maxTextLength = 8192;

bool isDigit(char c) { return c >= '0' && c <= '9'; }
bool isLetter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
bool isNamePart(char c) { return isLetter(c) || isDigit(c); }

/// Removes brackets and what libraries print before them: `torch.Size(`, `f32[`, `shape=(`.
Result<std::string_view> unwrap(std::string_view text) {
  constexpr std::string_view opening = "([{";
  constexpr std::string_view closing = ")]}";
  for (size_t at = text.find_first_of(opening); at != std::string_view::npos;
       at = text.find_first_of(opening)) {
    const std::string_view label = trimmed(text.substr(0, at));
    if (!label.empty() && (!isLetter(label[0]) || label.find(',') != std::string_view::npos)) {
      return fail(ErrorCode::BadArgument, "Brackets go around the whole shape, as in [8, 128].");
    }
    const char expected = closing[opening.find(text[at])];
    if (text.back() != expected) {
      return fail(ErrorCode::BadArgument, "The closing '{}' is missing.", expected);
    }
    text = trimmed(text.substr(at + 1, text.size() - at - 2));
  }
  return text;
}

class ShapeReader {
 public:
  ShapeReader(std::string_view text, Dimensions& known) : rest_(text), known_(known) {}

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

  Result<void> readAxis(NamedShape& shape) {
    std::string name(peekWhile(isNamePart));
    const bool labelled = !name.empty() && isLetter(name[0]) &&
                          trimmed(rest_.substr(name.size())).find_first_of("=:") == 0;
    if (labelled) {
      take(name);
      take(rest_.substr(0, 1));
    }
    const std::string_view start = rest_;
    Shape factors;
    do {
      MATLENS_TRY(const Index factor, readFactor());
      factors.push_back(factor);
    } while (take("*") || take("·"));
    MATLENS_CHECK(checkLimits(factors));

    if (labelled) {
      known_[name] = elementCount(factors);
    } else {
      const std::string_view source = trimmed(start.substr(0, start.size() - rest_.size()));
      const bool hasName =
          std::ranges::any_of(source, [](char c) { return isLetter(c) && c != '_'; });
      name = hasName ? source : "";
    }
    shape.sizes.push_back(elementCount(factors));
    shape.names.push_back(name);
    return {};
  }

  Result<Index> readFactor() {
    if (rest_.empty()) return fail(ErrorCode::BadArgument, "A size is missing at the end.");
    if (isDigit(rest_[0])) return readNumber();
    const std::string_view name = peekWhile(isNamePart);
    if (rest_[0] == '?' || name == "None" || (take("-") && peekWhile(isDigit) == "1")) {
      return fail(ErrorCode::BadArgument, "An unknown size (?, None or -1) needs a number here.");
    }
    if (name.empty()) {
      return fail(ErrorCode::BadArgument,
                  "Expected a size of 0 or more at '{}'. A shape looks like 8, 128, 768.", rest_);
    }
    const auto found = known_.find(name);
    if (found == known_.end()) {
      return fail(ErrorCode::BadArgument, "'{0}' has no size. Give it one, as in {0}=8.", name);
    }
    take(name);
    return found->second;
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
  Dimensions& known_;
};

}  // namespace

Result<NamedShape> parseShape(std::string_view text, Dimensions& known) {
  if (text.size() > maxTextLength) {
    return fail(ErrorCode::Limit, "A shape may have up to {} characters.", maxTextLength);
  }
  // Web pages and Chinese keyboards give these in place of a space and a comma.
  const std::string plain = replaceAll(replaceAll(std::string(text), "\u00a0", " "), "\uff0c", ",");
  MATLENS_TRY(const std::string_view sizes, unwrap(trimmed(plain)));
  return ShapeReader(sizes, known).read();
}

}  // namespace matlens
