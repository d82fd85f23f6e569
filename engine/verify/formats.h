#pragma once

#include "engine/verify/reference.h"

// Lower precisions, and what they do to one element's sum.
namespace matlens {

enum class Rounding { Even, Away, Truncate };

struct Format {
  std::string_view name;
  Precision precision;
  Rounding rounding = Rounding::Even;

  double apply(double value) const {
    if (rounding == Rounding::Truncate) return precision.truncate(value);
    return precision.round(rounding == Rounding::Away ? value * (1 + 0x1p-40) : value);
  }
  Value apply(Value value) const { return {apply(value.real()), apply(value.imag())}; }
};

inline constexpr Format tf32Format{"TF32", {11, -126, 127}};
inline Format formatOf(DType type) { return {traits(type).longName, traits(type).precision}; }

/// The ways in which hardware narrows inputs, those with the most digits first.
std::span<const Format> inputFormats();

/// The error that rounding both inputs causes in an element.
Value inputError(const Reference& reference, Index element, const Format& format,
                 const Progress& progress);

/// Term k goes to running sum k % `lanes`, which is rounded after every `block` terms.
struct Order {
  Index block = 1;
  Index lanes = 1;
  /// Instead each block is summed apart, and only then rounded and added to the others.
  bool apart = false;
};

/// The error of keeping an element's running sums in a format.
Value sumError(const Reference& reference, Index element, const Format& format, Order order,
               const Progress& progress);

/// The error of taking subnormal inputs as zero.
Value flushError(const Reference& reference, Index element, const Progress& progress);

}  // namespace matlens
