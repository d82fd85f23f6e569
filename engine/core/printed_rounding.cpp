#include "engine/core/printed_rounding.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace matlens {
namespace {

/// The power of ten of a positive number's first digit.
int firstPlace(double size) {
  const int binary = static_cast<int>(std::bit_cast<std::uint64_t>(size) >> 52) - 1023;
  const int place = binary * 78913 >> 18;  // Times log10(2), rounded down.
  return place + static_cast<int>(size >= powerOfTen(place + 1));
}

}  // namespace

double powerOfTen(int exponent) {
  constexpr int reach = 330;
  static const auto table = [] {
    std::array<double, 2 * reach + 1> powers{};
    for (int i = -reach; i <= reach; ++i) powers[i + reach] = std::pow(10.0, i);
    return powers;
  }();
  return table[std::clamp(exponent, -reach, reach) + reach];
}

double PrintedRounding::errorAt(Value printed) const {
  if (isExact()) return 0;
  const auto errorOf = [&](double part) {
    if (!std::isfinite(part)) return 0.0;
    if (part == 0) return step / 2;
    const double size = std::abs(part), gap = traits(heldAs).precision.ulp(size);
    // Held in binary, 1.000e-2 may lie just below its power of ten.
    const int first = firstPlace(size + std::max(gap / 2, size * 0x1p-24));
    // The text shows either a fixed number of decimals or one of significant digits.
    const double error = std::max(step, powerOfTen(first + 1 - significant)) / 2;
    // Enough digits lead back to the very value that was printed.
    if (printedFromThatType && 4 * error < gap) return 0.0;
    return heldAs == DType::F64 ? error : error + std::min(error, gap / 2);
  };
  const double real = errorOf(printed.real());
  return complex ? std::hypot(real, errorOf(printed.imag())) : real;
}

PrintedRounding PrintedRounding::convertedTo(DType type) const {
  const Precision &from = traits(heldAs).precision, &to = traits(type).precision;
  if (isExact() || to.digits >= from.digits) return *this;
  return {step, significant, complex, type};
}

}  // namespace matlens
