#include "engine/core/text.h"

#include <fmt/format.h>

#include <cmath>

namespace matlens {
namespace {

/// `units` go up in steps of 1000.
std::string withUnit(double value, std::initializer_list<std::string_view> units) {
  const auto* unit = units.begin();
  for (; value >= 999.5 && unit + 1 != units.end(); ++unit) value /= 1000;
  return fmt::format("{} {}", formatNumber(value), *unit);
}

}  // namespace

std::string_view trimmed(std::string_view text) {
  const size_t first = text.find_first_not_of(" \t\r\n");
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(" \t\r\n") - first + 1);
}

std::string lowerCase(std::string_view text) {
  std::string lower(text);
  for (char& letter : lower) {
    if (letter >= 'A' && letter <= 'Z') letter += 'a' - 'A';
  }
  return lower;
}

std::string replaceAll(std::string text, std::string_view from, std::string_view to) {
  std::string replaced;
  size_t done = 0;
  for (size_t at = text.find(from); at != std::string::npos; at = text.find(from, done)) {
    replaced.append(text, done, at - done).append(to);
    done = at + from.size();
  }
  return std::move(text.replace(0, done, replaced));
}

std::string listOf(std::vector<std::string> items) {
  if (items.size() < 2) return items.empty() ? "" : items[0];
  const std::string last = std::move(items.back());
  items.pop_back();
  return fmt::format("{} and {}", fmt::join(items, ", "), last);
}

std::string formatCount(Index count) { return fmt::format("{}", fmt::group_digits(count)); }

std::string countOf(Index count, std::string_view noun) {
  return fmt::format("{} {}{}", formatCount(count), noun, count == 1 ? "" : "s");
}

std::string formatBytes(double bytes) {
  return withUnit(bytes, {"bytes", "kB", "MB", "GB", "TB", "PB", "EB"});
}

std::string formatSeconds(double seconds) {
  return withUnit(seconds * 1e9, {"ns", "µs", "ms", "s"});
}

std::string formatFlop(double flop) {
  if (flop < 1e6) return formatCount(static_cast<Index>(flop)) + " FLOP";
  return withUnit(flop / 1e6, {"MFLOP", "GFLOP", "TFLOP", "PFLOP", "EFLOP"});
}

std::string formatShare(double share) {
  if (std::isinf(share)) return "∞";
  return share > 1 ? formatNumber(share) + "×" : formatNumber(share * 100, 2) + "%";
}

std::string formatNumber(double value, int digits) {
  if (std::isnan(value)) return "NaN";
  if (value == 0) return "0";
  // "1043" is shorter than "1.04e3", and says more.
  const double size = std::abs(value);
  if (size >= std::pow(10.0, digits - 1) && size < 1e6) return fmt::format("{:.0f}", value);
  const std::string text = fmt::format("{:.{}g}", value, digits);
  return replaceAll(replaceAll(replaceAll(text, "e+0", "e"), "e+", "e"), "e-0", "e-");
}

std::string formatValue(std::complex<double> value, int digits) {
  if (value.imag() == 0) return formatNumber(value.real(), digits);
  return fmt::format("{}{}{}j", formatNumber(value.real(), digits), value.imag() < 0 ? "" : "+",
                     formatNumber(value.imag(), digits));
}

}  // namespace matlens
