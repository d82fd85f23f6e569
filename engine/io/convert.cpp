#include "engine/io/stored_bytes.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "engine/core/scalar.h"

namespace matlens {
namespace {

template <class Word>
void swapBytes(std::span<std::byte> bytes) {
  for (Word& word : std::span(reinterpret_cast<Word*>(bytes.data()), bytes.size() / sizeof(Word))) {
    word = static_cast<Word>(__builtin_bswap64(word) >> (64 - 8 * sizeof(Word)));
  }
}

double fromE5M2(std::uint8_t bits) {
  return std::bit_cast<Eigen::half>(static_cast<std::uint16_t>(bits << 8));
}

/// The bits are a half's with a bias that is 8 less, no infinity and a single NaN.
double fromE4M3(std::uint8_t bits) {
  if ((bits & 0x7f) == 0x7f) return std::numeric_limits<double>::quiet_NaN();
  const auto half = static_cast<std::uint16_t>((bits & 0x80) << 8 | (bits & 0x7f) << 7);
  return 256.0 * static_cast<float>(std::bit_cast<Eigen::half>(half));
}

/// Returns the first integer that `precision` cannot hold, if there is one.
template <class Integer>
std::optional<std::string> widen(const std::byte* stored, const Precision& precision,
                                 std::span<double> wide) {
  const auto* integers = reinterpret_cast<const Integer*>(stored);
  const double surelyExact = std::ldexp(1.0, precision.digits);
  std::optional<std::string> inexact;
  for (size_t i = 0; i < wide.size(); ++i) {
    wide[i] = static_cast<double>(integers[i]);
    // Long double holds every 64-bit integer.
    if (std::abs(wide[i]) >= surelyExact && !inexact &&
        precision.round(wide[i]) != static_cast<long double>(integers[i])) {
      inexact = std::to_string(integers[i]);
    }
  }
  return inexact;
}

}  // namespace

Result<void> convertStored(const TensorFile& file, std::span<std::byte> stored, DType to,
                           std::byte* target) {
  const Index count = std::ssize(stored) / file.elementBytes;
  const Index parts = file.dtype ? traits(*file.dtype).parts : 1;
  if (file.bigEndian) {
    if (file.elementBytes == 2 * parts) swapBytes<std::uint16_t>(stored);
    if (file.elementBytes == 4 * parts) swapBytes<std::uint32_t>(stored);
    if (file.elementBytes == 8 * parts) swapBytes<std::uint64_t>(stored);
  }
  if (file.encoding == Encoding::Floating || file.encoding == Encoding::Text) {
    const DType doubles = parts == 2 ? DType::C128 : DType::F64;
    convertElements(file.encoding == Encoding::Text ? doubles : *file.dtype, stored.data(), to,
                    target, count);
    return {};
  }

  std::vector<double> wide(count);
  std::optional<std::string> inexact;
  if (file.dtype) {
    std::transform(reinterpret_cast<std::uint8_t*>(stored.data()),
                   reinterpret_cast<std::uint8_t*>(stored.data()) + count, wide.begin(),
                   file.encoding == Encoding::E4M3 ? fromE4M3 : fromE5M2);
  } else {
    constexpr std::array signedBySize{widen<std::int8_t>, widen<std::int16_t>, widen<std::int32_t>,
                                      widen<std::int64_t>};
    constexpr std::array unsignedBySize{widen<std::uint8_t>, widen<std::uint16_t>,
                                        widen<std::uint32_t>, widen<std::uint64_t>};
    const auto& bySize = file.encoding == Encoding::Signed ? signedBySize : unsignedBySize;
    inexact = bySize[std::countr_zero<size_t>(file.elementBytes)](stored.data(),
                                                                  traits(to).precision, wide);
  }
  convertElements(DType::F64, reinterpret_cast<const std::byte*>(wide.data()), to, target, count);
  if (inexact) {
    return fail(ErrorCode::BadFile, "{} holds the integer {}, which {} cannot hold exactly.",
                file.label(), *inexact, traits(to).longName);
  }
  return {};
}

}  // namespace matlens
