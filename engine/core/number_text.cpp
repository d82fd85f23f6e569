#include "engine/core/number_text.h"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <optional>

#include "engine/core/text.h"

namespace matlens {
namespace {

template <class T>
std::optional<T> readAll(std::string_view text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  T number{};
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
  return number;
}

std::optional<double> readRoot(std::string_view text) {
  if (!text.starts_with("sqrt(") || !text.ends_with(')')) return readAll<double>(text);
  const auto square = readAll<double>(text.substr(5, text.size() - 6));
  return square ? std::optional(std::sqrt(*square)) : std::nullopt;
}

std::optional<double> readReal(std::string_view text) {
  const size_t slash = text.find('/');
  const auto top = readRoot(text.substr(0, slash));
  const auto bottom = slash == std::string_view::npos ? 1 : readRoot(text.substr(slash + 1));
  return top && bottom ? std::optional(*top / *bottom) : std::nullopt;
}

std::optional<Value> readComplex(std::string_view text) {
  if (text.starts_with('(') && text.ends_with(')')) text = text.substr(1, text.size() - 2);
  if (!text.ends_with('j') && !text.ends_with('i')) return readReal(text);
  text.remove_suffix(1);
  // The imaginary part starts at the last sign that is not an exponent's.
  size_t start = 0;
  for (size_t at = 1; at < text.size(); ++at) {
    if ((text[at] == '+' || text[at] == '-') && text[at - 1] != 'e') start = at;
  }
  const std::string part(text.substr(start));
  const auto real = start == 0 ? 0 : readReal(text.substr(0, start));
  const auto imaginary = readReal(part.empty() || part == "+" || part == "-" ? part + "1" : part);
  return real && imaginary ? std::optional(Value(*real, *imaginary)) : std::nullopt;
}

}  // namespace

Result<Index> parseInteger(std::string_view text, Index lowest, Index highest) {
  const auto number = readAll<Index>(trimmed(text));
  if (!number || *number < lowest) {
    return fail(ErrorCode::BadArgument, "'{}' is not a whole number of {} or more.", text, lowest);
  }
  if (*number > highest) {
    return fail(ErrorCode::Limit, "{} is more than the limit of {}.", text, formatCount(highest));
  }
  return *number;
}

Result<Value> parseValue(std::string_view text) {
  const std::string plain = replaceAll(replaceAll(lowerCase(trimmed(text)), " ", ""), "−", "-");
  if (const size_t comma = plain.find(','); comma != std::string::npos) {
    const std::string whole = replaceAll(plain.substr(0, comma), "-", "");
    const std::string digits = plain.substr(comma + 1, 4);
    if (whole != "0" && std::min(digits.find_first_not_of("0123456789"), digits.size()) == 3) {
      return fail(ErrorCode::BadArgument, "'{}' could be {} or {}. Write one of those.", text,
                  replaceAll(plain, ",", "."), replaceAll(plain, ",", ""));
    }
  }
  if (const auto value = readComplex(replaceAll(plain, ",", "."))) return *value;
  return fail(ErrorCode::BadArgument, "'{}' is not a number such as 0.125, 1/sqrt(64) or 1+2j.",
              text);
}

Result<size_t> findChoice(std::string_view text, std::span<const std::string_view> names) {
  const auto found = std::ranges::find(names, lowerCase(trimmed(text)));
  if (found == names.end()) {
    return fail(ErrorCode::BadArgument, "'{}' is not one of: {}.", text, fmt::join(names, ", "));
  }
  return found - names.begin();
}

}  // namespace matlens
