#pragma once

#include <array>
#include <complex>
#include <string_view>

#include "engine/core/shape.h"

namespace matlens {

enum class DType { F32, F64, F16, BF16, C64, C128 };

inline constexpr std::array allDTypes{DType::F32,  DType::F64, DType::F16,
                                      DType::BF16, DType::C64, DType::C128};

/// Holds any element exactly.
using Value = std::complex<double>;

/// As a C++ number, real or complex.
template <class T>
T fromValue(Value value) {
  if constexpr (requires(T number) { number.imag(); }) {
    return T(value);
  } else {
    return static_cast<T>(value.real());
  }
}

/// |value|, without the cost of hypot for real ones.
inline double sizeOf(Value value) {
  return value.imag() == 0 ? std::abs(value.real()) : std::abs(value);
}

/// A binary floating-point format.
struct Precision {
  int digits;       ///< Significant bits, the hidden one included.
  int minExponent;  ///< The smallest normal number is 2^minExponent.
  int maxExponent;  ///< Numbers overflow at 2^(maxExponent + 1).

  double unitRoundoff() const;
  double largest() const;
  /// The gap between neighbouring numbers at this finite magnitude.
  double ulp(double magnitude) const;
  /// To nearest, ties to even.
  double round(double value) const;
  double truncate(double value) const;
};

struct DTypeTraits {
  std::string_view name;      ///< "f32"
  std::string_view longName;  ///< "float32"
  Index bytes;
  Index parts;  ///< 2 for complex types.
  Precision precision;
  DType accumulator;  ///< The type of sums, alpha and beta.
};

const DTypeTraits& traits(DType type);
inline bool isComplex(DType type) { return traits(type).parts == 2; }
inline bool isDoublePrecision(DType type) { return type == DType::F64 || type == DType::C128; }

/// NumPy's rule: the narrowest type that holds both.
DType promote(DType a, DType b);
Value roundTo(DType type, Value value);

/// Short, long and framework names, in any letter case.
Result<DType> parseDType(std::string_view text);

}  // namespace matlens
