#include "engine/core/dtype.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "engine/core/text.h"

namespace matlens {
namespace {

constexpr Precision single{24, -126, 127};
constexpr Precision twice{53, -1022, 1023};

constexpr std::array<DTypeTraits, allDTypes.size()> table{{
    {"f32", "float32", 4, 1, single, DType::F32},
    {"f64", "float64", 8, 1, twice, DType::F64},
    {"f16", "float16", 2, 1, {11, -14, 15}, DType::F32},
    {"bf16", "bfloat16", 2, 1, {8, -126, 127}, DType::F32},
    {"c64", "complex64", 8, 2, single, DType::C64},
    {"c128", "complex128", 16, 2, twice, DType::C128},
}};

constexpr std::array<std::pair<std::string_view, DType>, 9> aliases{{
    {"float", DType::F32},
    {"single", DType::F32},
    {"fp32", DType::F32},
    {"double", DType::F64},
    {"fp64", DType::F64},
    {"half", DType::F16},
    {"fp16", DType::F16},
    {"cfloat", DType::C64},
    {"cdouble", DType::C128},
}};

/// From bits, because ldexp would cost more than the rest of an element's verdict.
double powerOfTwo(int exponent) {
  if (exponent < twice.minExponent) return std::ldexp(1.0, exponent);
  return std::bit_cast<double>(static_cast<std::uint64_t>(exponent + 1023) << 52);
}

}  // namespace

double Precision::unitRoundoff() const { return powerOfTwo(-digits); }

double Precision::largest() const { return (2 - powerOfTwo(1 - digits)) * powerOfTwo(maxExponent); }

double Precision::ulp(double magnitude) const {
  const int exponent = static_cast<int>((std::bit_cast<std::uint64_t>(magnitude) >> 52) & 0x7ff);
  return powerOfTwo(std::clamp(exponent - 1023, minExponent, maxExponent) + 1 - digits);
}

double Precision::round(double value) const {
  const int dropped = std::numeric_limits<double>::digits - digits;
  if (value == 0 || dropped == 0) return value;
  // Away from both ends of the range, adding just under half a step and the last kept bit rounds to
  // even.
  const auto bits = std::bit_cast<std::uint64_t>(value);
  const int exponent = static_cast<int>(bits >> 52 & 0x7ff) - 1023;
  if (exponent >= minExponent && exponent < maxExponent) {
    const std::uint64_t lost = (std::uint64_t{1} << dropped) - 1;
    return std::bit_cast<double>((bits + lost / 2 + (bits >> dropped & 1)) & ~lost);
  }
  const double step = ulp(value);
  const double rounded = std::rint(value / step) * step;
  return std::abs(rounded) > largest() ? rounded * std::numeric_limits<double>::infinity()
                                       : rounded;
}

double Precision::truncate(double value) const {
  const double step = ulp(value);
  return std::trunc(value / step) * step;
}

const DTypeTraits& traits(DType type) { return table[static_cast<size_t>(type)]; }

DType promote(DType a, DType b) {
  if (a == b) return a;
  const bool wide = isDoublePrecision(a) || isDoublePrecision(b);
  if (isComplex(a) || isComplex(b)) return wide ? DType::C128 : DType::C64;
  return wide ? DType::F64 : DType::F32;
}

Value roundTo(DType type, Value value) {
  const Precision& precision = traits(type).precision;
  return {precision.round(value.real()), isComplex(type) ? precision.round(value.imag()) : 0};
}

Result<DType> parseDType(std::string_view text) {
  // `torch.float32` and `np.float32` name the same type.
  const std::string name = lowerCase(trimmed(text.substr(text.rfind('.') + 1)));
  for (const DType type : allDTypes) {
    if (name == traits(type).name || name == traits(type).longName) return type;
  }
  for (const auto& [alias, type] : aliases) {
    if (name == alias) return type;
  }
  return fail(ErrorCode::BadArgument,
              "'{}' is not a type. Choose f32, f64, f16, bf16, c64 or c128.", text);
}

}  // namespace matlens
