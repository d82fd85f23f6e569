#include "engine/core/dtype.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "engine/core/scalar.h"
#include "engine/core/text.h"

namespace matlens {
namespace {

constexpr Precision single{24, -126, 127};
constexpr Precision twice{53, -1022, 1023};
constexpr Precision binary16{11, -14, 15};
constexpr Precision brain{8, -126, 127};

template <class T>
void decode(const std::byte* elements, Index stride, Index count, double* parts) {
  for (Index i = 0; i < count; ++i) {
    const Value value(
        static_cast<AccumulatorOf<T>>(reinterpret_cast<const T*>(elements)[i * stride]));
    *parts++ = value.real();
    if constexpr (isComplexScalar<T>) *parts++ = value.imag();
  }
}

template <class T, const Precision& Rounding>
void encode(const double* parts, Index partsEach, Index count, std::byte* elements) {
  for (Index i = 0; i < count; ++i, parts += partsEach) {
    Value value(parts[0], partsEach == 2 ? parts[1] : 0);
    // The conversion below goes through float, which alone would round twice.
    if (sizeof(T) == 2 && static_cast<float>(parts[0]) != parts[0])
      value = Rounding.round(parts[0]);
    reinterpret_cast<T*>(elements)[i] = T(fromValue<AccumulatorOf<T>>(value));
  }
}

using enum DType;
using Eigen::bfloat16, Eigen::half, std::complex;

// clang-format off
constexpr auto table = std::to_array<DTypeTraits>({
    {"f32", "float32", {"float", "single", "fp32"}, "f4", "F32", 4, 1, single, F32,
     decode<float>, encode<float, single>},
    {"f64", "float64", {"double", "fp64"}, "f8", "F64", 8, 1, twice, F64,
     decode<double>, encode<double, twice>},
    {"f16", "float16", {"half", "fp16"}, "f2", "F16", 2, 1, binary16, F32,
     decode<half>, encode<half, binary16>},
    {"bf16", "bfloat16", {}, "V2", "BF16", 2, 1, brain, F32,
     decode<bfloat16>, encode<bfloat16, brain>},
    {"c64", "complex64", {"cfloat"}, "c8", "C64", 8, 2, single, C64,
     decode<complex<float>>, encode<complex<float>, single>},
    {"c128", "complex128", {"cdouble"}, "c16", "", 16, 2, twice, C128,
     decode<complex<double>>, encode<complex<double>, twice>},
});
// clang-format on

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

std::span<const DTypeTraits> dtypeTable() { return table; }

const DTypeTraits& traits(DType type) { return table[static_cast<size_t>(type)]; }

bool holds(DType wide, DType narrow) {
  const Precision &x = traits(wide).precision, &y = traits(narrow).precision;
  return traits(wide).parts >= traits(narrow).parts && x.digits >= y.digits &&
         x.maxExponent >= y.maxExponent && x.minExponent - x.digits <= y.minExponent - y.digits;
}

DType promote(DType a, DType b) {
  return std::ranges::min(allDTypes, {}, [&](DType type) {
    return std::pair(!holds(type, a) || !holds(type, b), traits(type).bytes);
  });
}

Value roundTo(DType type, Value value) {
  const Precision& precision = traits(type).precision;
  return {precision.round(value.real()), isComplex(type) ? precision.round(value.imag()) : 0};
}

void convertElements(DType from, const std::byte* source, DType to, std::byte* target,
                     Index count) {
  constexpr Index chunk = 256;  // Its doubles stay in the first-level cache.
  std::array<double, 2 * chunk> parts;
  for (Index first = 0; first < count; first += chunk) {
    const Index length = std::min(chunk, count - first);
    traits(from).decode(source + first * traits(from).bytes, 1, length, parts.data());
    traits(to).encode(parts.data(), traits(from).parts, length, target + first * traits(to).bytes);
  }
}

Result<DType> parseDType(std::string_view text) {
  // `torch.float32` and `np.float32` name the same type.
  const std::string name = lowerCase(trimmed(text.substr(text.rfind('.') + 1)));
  std::string names;
  for (const DTypeTraits& row : table) {
    if (name == row.name || name == row.longName ||
        (!name.empty() && std::ranges::count(row.aliases, name) > 0))
      return static_cast<DType>(&row - table.data());
    names += (names.empty() ? "" : &row == &table.back() ? " or " : ", ") + std::string(row.name);
  }
  return fail(ErrorCode::BadArgument, "'{}' is not a type. Choose {}.", text, names);
}

std::string describeTypes(const TensorTypes& types) {
  std::string others;
  for (const auto& [name, type] :
       {std::pair("A", types.a), {"B", types.b}, {"C", types.addend}, {"Out", types.out}}) {
    if (type == types.common) continue;
    others += fmt::format("{}{}: {}", others.empty() ? "" : ", ", name, traits(type).longName);
  }
  const std::string common(traits(types.common).longName);
  return others.empty() ? common : fmt::format("{} ({})", common, others);
}

}  // namespace matlens
