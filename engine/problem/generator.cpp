#include "engine/problem/generator.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <numbers>

namespace matlens {
namespace {

constexpr std::uint64_t goldenRatio = 0x9e3779b97f4a7c15;

/// The SplitMix64 finaliser.
std::uint64_t mix(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

/// In [0, 1).
double uniform(std::uint64_t bits) { return static_cast<double>(bits >> 11) * 0x1p-53; }

/// The last bit of std::log differs between C libraries; basic arithmetic does not.
double portableLog(double x) {
  const auto shifted = std::bit_cast<Index>(x) - std::bit_cast<Index>(std::numbers::sqrt2 / 2);
  const Index exponent = shifted >> 52;
  const auto mantissa =
      std::bit_cast<double>(std::bit_cast<Index>(x) - exponent * (Index{1} << 52));
  const double z = (mantissa - 1) / (mantissa + 1);
  const double square = z * z;
  const double series = 1 + square * (1. / 3 + square * (1. / 5 + square * (1. / 7 + square / 9)));
  return 2 * z * series + static_cast<double>(exponent) * std::numbers::ln2;
}

/// Marsaglia's polar method.
double normal(std::uint64_t bits) {
  for (;; bits = mix(bits + goldenRatio)) {
    const double x = static_cast<std::int32_t>(bits) * 0x1p-31;
    const double y = static_cast<std::int32_t>(bits >> 32) * 0x1p-31;
    const double radius = x * x + y * y;
    if (radius < 1 && radius > 0) return x * std::sqrt(-2 * portableLog(radius) / radius);
  }
}

/// Rare enough that most sums of `length` terms stay finite, and so still show where NaN leaks.
double special(std::uint64_t bits, Index length) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  constexpr std::array values{std::numeric_limits<double>::quiet_NaN(), infinity, -infinity};
  const std::uint64_t draw = mix(bits) % (12 * static_cast<std::uint64_t>(length + 1));
  return draw < values.size() ? values[draw] : normal(bits);
}

}  // namespace

Generator::Generator(const Problem& problem, Role role)
    : fill_(problem.fill),
      complex_(isComplex(problem.dtype)),
      stream_(mix(mix(problem.seed + goldenRatio) + static_cast<std::uint64_t>(role))) {
  const Shape& shape = problem.operand(role).shape;
  if (!shape.empty()) columns_ = shape.back();
  if (shape.size() > 1) rows_ = shape[shape.size() - 2];
}

double Generator::random(std::uint64_t position) const {
  const std::uint64_t bits = mix(stream_ + position * goldenRatio);
  if (fill_ == Fill::Special) return special(bits, std::max(rows_, columns_));
  if (fill_ == Fill::Normal) return normal(bits);
  return fill_ == Fill::Uniform ? uniform(bits) : static_cast<double>(bits % 7) - 3;
}

Value Generator::at(Index index) const {
  switch (fill_) {
    case Fill::Ones:
      return 1;
    case Fill::Arange:
      return static_cast<double>(index);
    case Fill::Identity:
      return index / columns_ % rows_ == index % columns_ ? 1 : 0;
    default:
      return {random(2 * index), complex_ ? random(2 * index + 1) : 0};
  }
}

}  // namespace matlens
