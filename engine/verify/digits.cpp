#include "engine/verify/digits.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace matlens {
namespace {

template <class Test>
bool allParts(const Tensor& tensor, Test test) {
  constexpr Index chunk = 256;
  std::array<double, 2 * chunk> parts;  // NOLINT(*-member-init): read fills it.
  for (Index first = 0; first < tensor.size(); first += chunk) {
    const Index count = std::min(chunk, tensor.size() - first);
    tensor.read(first, 1, count, parts.data());
    if (!std::all_of(parts.begin(), parts.begin() + count * traits(tensor.dtype()).parts, test))
      return false;
  }
  return true;
}

/// The lowest and the highest bit that some numbers use.
struct BitSpan {
  void include(double value) {
    if (value == 0 || !std::isfinite(value)) return;
    const auto bits = std::bit_cast<std::uint64_t>(value);
    const int exponent = static_cast<int>(bits >> 52 & 0x7ff) - 1023;
    lowest = std::min(lowest, exponent - 52 + std::countr_zero(bits | std::uint64_t{1} << 52));
    highest = std::max(highest, exponent);
  }
  int digits() const { return highest - lowest + 1; }

  int lowest = 256, highest = -1024;
};

/// Gives up with 0 on fractions that span more than `digits`, as nearly all real data does at once.
double quantumOf(const Tensor& tensor, int digits) {
  BitSpan span;
  const bool narrow = allParts(tensor, [&](double part) {
    span.include(part);
    return span.lowest >= 0 || span.digits() <= digits;
  });
  return narrow ? std::ldexp(1.0, span.lowest) : 0;
}

double quantumOf(Value factor) {
  BitSpan span;
  span.include(factor.real());
  span.include(factor.imag());
  return std::ldexp(1.0, span.lowest);
}

}  // namespace

bool fitsIn(DType type, const Precision& precision) {
  const Precision& own = traits(type).precision;
  return own.digits <= precision.digits && own.minExponent >= precision.minExponent &&
         own.maxExponent <= precision.maxExponent;
}

bool holdsOnly(const Tensor& tensor, const Precision& precision, bool asPrinted) {
  if (fitsIn(tensor.dtype(), precision)) return true;
  return allParts(tensor, [&](double part) {
    const double rounded = precision.round(part);
    return rounded == part || std::isnan(part) ||
           (asPrinted && std::abs(rounded - part) <= tensor.printed().errorAt(part));
  });
}

bool wasRoundedTo(const Tensor& tensor, const Precision& precision) {
  // Round numbers fit any type, and so do those on a short fixed-point grid, such as whole ones.
  BitSpan span;
  const auto fitsGrid = [&](double part) {
    span.include(part);
    return span.lowest >= 0 || span.digits() <= precision.digits;
  };
  return holdsOnly(tensor, precision) && !holdsOnly(tensor, {precision.digits - 1, -1022, 1023}) &&
         !allParts(tensor, fitsGrid);
}

double quantumOf(const Oracle& oracle) {
  const auto& [a, b, addend] = oracle.operands;
  const int digits = traits(traits(oracle.dtype).accumulator).precision.digits;
  // Each of these may be rounded on its way, so each must stay a normal number.
  const double least =
      std::ldexp(1.0, traits(traits(oracle.dtype).accumulator).precision.minExponent);
  double quantum = quantumOf(a, digits / 2);
  if (quantum > 0) quantum *= quantumOf(b, digits / 2);
  if (quantum < least) return 0;
  quantum *= quantumOf(oracle.epilogue.alpha);
  if (!oracle.epilogue.readsAddend()) return quantum;
  return std::min(quantum, quantumOf(oracle.epilogue.beta) * quantumOf(addend, digits));
}

}  // namespace matlens
