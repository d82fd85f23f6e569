#pragma once

#include <array>
#include <complex>
#include <cstddef>
#include <span>
#include <string_view>

#include "engine/core/shape.h"

namespace matlens {

/// Each has a row in dtype.cpp. Those of `allDTypes` come first.
enum class DType { F32, F64, F16, BF16, C64, C128 };

/// The types that kernels compute in. A tensor of any other type is converted to one of them.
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

/// All that the rest of Matlens knows of an element type.
struct DTypeTraits {
  std::string_view name;      ///< "f32"
  std::string_view longName;  ///< "float32"
  std::array<std::string_view, 3> aliases;
  std::string_view npyCode;          ///< Raw bytes, such as "V2", where NumPy lacks the type.
  std::string_view safetensorsCode;  ///< Empty where that format lacks it.
  Index bytes;
  Index parts;  ///< 2 for complex types.
  Precision precision;
  DType accumulator;  ///< The type of sums, alpha and beta.

  /// Widens `count` elements, `stride` apart, to `parts` doubles each.
  void (*decode)(const std::byte* elements, Index stride, Index count, double* parts);
  /// Rounds `count` values of `partsEach` doubles into consecutive elements: once, to nearest.
  void (*encode)(const double* parts, Index partsEach, Index count, std::byte* elements);

  bool isInNumpy() const { return !npyCode.starts_with('V'); }
};

/// In the order of DType.
std::span<const DTypeTraits> dtypeTable();
const DTypeTraits& traits(DType type);
inline bool isComplex(DType type) { return traits(type).parts == 2; }
inline bool isDoublePrecision(DType type) { return traits(type).precision.digits > 24; }

/// Whether every value of `narrow` is also one of `wide`.
bool holds(DType wide, DType narrow);
/// NumPy's rule: the narrowest of `allDTypes` that holds both.
DType promote(DType a, DType b);
Value roundTo(DType type, Value value);
/// Rounds each element once, to nearest.
void convertElements(DType from, const std::byte* source, DType to, std::byte* target, Index count);

/// Short, long and framework names, in any letter case.
Result<DType> parseDType(std::string_view text);

/// The type of each tensor of a product.
struct TensorTypes {
  DType common = DType::F32;  ///< Holds both A and B, and decides the type of the sums.
  DType a = common, b = common, addend = common, out = common;

  bool areAlike() const { return *this == TensorTypes{common}; }
  /// The type in which a kernel that takes only one must work, so that Out is rounded only once.
  DType working() const {
    return out == common && holds(common, addend) ? common : traits(common).accumulator;
  }
  bool operator==(const TensorTypes&) const = default;
};

/// "float32", or "float32 (A: float16, Out: bfloat16)"
std::string describeTypes(const TensorTypes& types);

}  // namespace matlens
