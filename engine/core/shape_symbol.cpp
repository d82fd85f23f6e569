#include "engine/core/shape_symbol.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

namespace matlens {
namespace {

using Powers = std::vector<SymbolicSize::Power>;

/// The unknowns of a product if `sign` is 1, and of a quotient if it is -1.
Powers combined(Powers left, const Powers& right, int sign) {
  for (const auto& [name, exponent] : right) {
    const auto same = std::ranges::find(left, name, &SymbolicSize::Power::name);
    if (same == left.end()) {
      left.push_back({name, sign * exponent});
    } else {
      same->exponent += sign * exponent;
    }
  }
  std::erase_if(left, [](const auto& power) { return power.exponent == 0; });
  return left;
}

SymbolicSize scaled(const SymbolicSize& size, Index factor, Index divisor, Index value,
                    Powers unknowns) {
  if (size.factor == 0 || factor == 0) return SymbolicSize::known(0);
  const Index up = std::gcd(factor, size.divisor);
  const Index down = std::gcd(size.factor, divisor);
  return {value, (size.factor / down) * (factor / up), (size.divisor / up) * (divisor / down),
          std::move(unknowns)};
}

}  // namespace

SymbolicSize operator*(const SymbolicSize& left, const SymbolicSize& right) {
  return scaled(left, right.factor, right.divisor, left.value * right.value,
                combined(left.unknowns, right.unknowns, 1));
}

SymbolicSize operator/(const SymbolicSize& left, const SymbolicSize& right) {
  return scaled(left, right.divisor, right.factor, left.value / right.value,
                combined(left.unknowns, right.unknowns, -1));
}

bool alwaysEqual(const SymbolicSize& left, const SymbolicSize& right) {
  return left.factor == right.factor && left.divisor == right.divisor &&
         combined(left.unknowns, right.unknowns, -1).empty();
}

bool mayEqual(const SymbolicSize& left, const SymbolicSize& right) {
  const Powers rest = combined(left.unknowns, right.unknowns, -1);
  if (rest.empty()) return alwaysEqual(left, right);
  if (left.divisor != 1 || right.divisor != 1) return true;
  // With unknowns on one side alone, that side's factor must divide the other side.
  const bool onLeft = std::ranges::any_of(rest, [](const auto& p) { return p.exponent > 0; });
  const bool onRight = std::ranges::any_of(rest, [](const auto& p) { return p.exponent < 0; });
  if (onLeft && onRight) return true;
  return onLeft ? right.factor % std::max<Index>(left.factor, 1) == 0
                : left.factor % std::max<Index>(right.factor, 1) == 0;
}

Shape valuesOf(const SymbolicShape& shape) {
  Shape values;
  for (const SymbolicSize& size : shape) values.push_back(size.value);
  return values;
}

std::string formatSize(const SymbolicSize& size) {
  if (size.isKnown()) return std::to_string(size.value);
  std::vector<std::string> above;
  std::string below = size.divisor == 1 ? "" : fmt::format("/{}", size.divisor);
  for (const auto& [name, exponent] : size.unknowns) {
    above.insert(above.end(), std::max(exponent, 0), name);
    for (int i = exponent; i < 0; ++i) below += "/" + name;
  }
  if (size.factor != 1 || above.empty()) above.insert(above.begin(), std::to_string(size.factor));
  return fmt::format("{}{}", fmt::join(above, "*"), below);
}

std::string formatSizes(const SymbolicShape& shape) {
  std::vector<std::string> sizes;
  for (const SymbolicSize& size : shape) sizes.push_back(formatSize(size));
  return fmt::format("[{}]", fmt::join(sizes, ", "));
}

}  // namespace matlens
