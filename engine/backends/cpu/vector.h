#pragma once

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

#if defined(__AVX2__)
#include <immintrin.h>
#endif

#include "engine/core/shape.h"

// Vectors of MATLENS_VECTOR_BYTES, on the compiler's vector types. Only this file, lanes.h and
// amx.h know instruction sets, and only the kernel modules may include them.

#if MATLENS_VECTOR_BYTES == 64 && defined(__AVX512F__)
#define MATLENS_AVX512
#elif MATLENS_VECTOR_BYTES == 32 && defined(__AVX2__)
#define MATLENS_AVX2
#endif

// Unrolled loops keep arrays in registers. Builds for testing do without, and compile far sooner.
#if defined(MATLENS_KEEP_LOOPS)
#define MATLENS_UNROLL
#define MATLENS_INLINE inline
#define MATLENS_KERNEL
#else
#define MATLENS_UNROLL _Pragma("GCC unroll 16")
#define MATLENS_INLINE [[gnu::always_inline]] inline
#define MATLENS_KERNEL [[gnu::flatten]]
#endif

namespace matlens::cpu {

inline constexpr int vectorBytes = MATLENS_VECTOR_BYTES;

template <class T>
inline constexpr int lanes = vectorBytes / static_cast<int>(sizeof(T));

template <class T, int Count>
struct VectorOf {
  using Type [[gnu::vector_size(Count * sizeof(T))]] = T;
};
template <class T, int Count = lanes<T>>
using Vector = typename VectorOf<T, Count>::Type;

template <class V>
using LaneOf = std::remove_cvref_t<decltype(V{}[0])>;
template <class V>
inline constexpr int lanesOf = sizeof(V) / sizeof(LaneOf<V>);

// Not Eigen's types, whose header would double the time that the kernels take to compile.
enum class Half : std::uint16_t {};
enum class Bfloat : std::uint16_t {};
/// Two bfloat16 numbers.
using Pair = std::uint32_t;

template <class T>
inline constexpr bool isNarrow = std::is_same_v<T, Half> || std::is_same_v<T, Bfloat>;
/// The type that holds a T in a register.
template <class T>
using Held = std::conditional_t<isNarrow<T>, float, T>;

template <class V>
MATLENS_INLINE V loadAs(const void* from) {
  V vector;
  std::memcpy(&vector, from, sizeof vector);
  return vector;
}

template <class V>
MATLENS_INLINE void storeAs(void* to, V vector) {
  std::memcpy(to, &vector, sizeof vector);
}

/// Reinterprets the bits. Unlike std::bit_cast, it is no function call for the compiler to undo.
template <class To, class From>
MATLENS_INLINE To as(From vector) {
  return reinterpret_cast<To>(vector);
}

template <class T, int N>
MATLENS_INLINE Vector<float, N> widen(Vector<std::uint16_t, N> bits) {
  using Floats = Vector<float, N>;
  using Words = Vector<std::uint32_t, N>;
  constexpr bool half = std::is_same_v<T, Half>;
#if defined(MATLENS_AVX512)
  if constexpr (N == 16) {
    if constexpr (half) return _mm512_cvtph_ps(as<__m256i>(bits));
    return as<Floats>(as<Words>(_mm512_cvtepu16_epi32(as<__m256i>(bits))) << 16);
  }
#endif
#if defined(__AVX2__)
  if constexpr (N == 8) {
    if constexpr (half) return _mm256_cvtph_ps(as<__m128i>(bits));
    return as<Floats>(as<Words>(_mm256_cvtepu16_epi32(as<__m128i>(bits))) << 16);
  } else if constexpr (N <= 4 && half) {
    __m128i padded{};
    storeAs(&padded, bits);
    const __m128 floats = _mm_cvtph_ps(padded);
    return loadAs<Floats>(&floats);
  }
#endif
  const auto words = __builtin_convertvector(bits, Words);
  if constexpr (!half) return as<Floats>(words << 16);
  // The factor corrects the exponent's bias, and with it any subnormal.
  const auto size = as<Words>(as<Floats>((words & 0x7fff) << 13) * 0x1p112F);
  return as<Floats>(((words & 0x7c00) == 0x7c00 ? size | 0x7f800000 : size) | (words & 0x8000)
                                                                                  << 16);
}

/// Rounds to nearest even.
template <class T, int N>
MATLENS_INLINE Vector<std::uint16_t, N> narrow(Vector<float, N> floats) {
  using Bits = Vector<std::uint16_t, N>;
  using Words = Vector<std::uint32_t, N>;
  const auto bits = as<Words>(floats);
  if constexpr (std::is_same_v<T, Bfloat>) {
    const Words rounded = (bits + 0x7fff + ((bits >> 16) & 1)) >> 16;
    // NOLINTNEXTLINE(misc-redundant-expression): rounding could carry a NaN into infinity.
    const Words words = floats == floats ? rounded : Words{} + 0x7fc0;
#if defined(MATLENS_AVX2)
    if constexpr (N == 8) {
      const auto both = as<__m256i>(words);
      return as<Bits>(
          _mm_packus_epi32(_mm256_castsi256_si128(both), _mm256_extracti128_si256(both, 1)));
    }
#endif
    return __builtin_convertvector(words, Bits);
  } else {
#if defined(MATLENS_AVX512)
    if constexpr (N == 16) return as<Bits>(_mm512_cvtps_ph(floats, _MM_FROUND_TO_NEAREST_INT));
#endif
#if defined(__AVX2__)
    if constexpr (N == 8) return as<Bits>(_mm256_cvtps_ph(floats, _MM_FROUND_TO_NEAREST_INT));
    if constexpr (N <= 4) {
      __m128 padded{};
      storeAs(&padded, floats);
      const __m128i halves = _mm_cvtps_ph(padded, _MM_FROUND_TO_NEAREST_INT);
      return loadAs<Bits>(&halves);
    }
#endif
    const Words size = bits & 0x7fffffff;
    const Words normal = (size - 0x38000000 + 0xfff + ((size >> 13) & 1)) >> 13;
    // Adding a half leaves a subnormal's digits, rounded, at the low end.
    const Words subnormal = as<Words>(as<Vector<float, N>>(size) + 0.5F) - 0x3f000000;
    const Words finite = size < 0x38800000 ? subnormal : normal;
    const Words beyond = size > 0x7f800000 ? Words{} + 0x7e00 : Words{} + 0x7c00;
    return __builtin_convertvector((size < 0x47800000 ? finite : beyond) | (bits >> 16 & 0x8000),
                                   Bits);
  }
}

template <class T, int N = lanes<Held<T>>>
MATLENS_INLINE Vector<Held<T>, N> load(const std::byte* from) {
  if constexpr (isNarrow<T>) {
    return widen<T, N>(loadAs<Vector<std::uint16_t, N>>(from));
  } else {
    return loadAs<Vector<T, N>>(from);
  }
}

/// The type in which products of T are summed.
template <class T>
using SumOf = std::conditional_t<std::is_same_v<T, Pair>, float, T>;

template <class V>
MATLENS_INLINE V multiplyAdd(V a, V b, V sum) {
  return sum + a * b;
}

/// The instruction takes subnormal numbers as zero.
MATLENS_INLINE Vector<float> multiplyAdd(Vector<Pair> a, Vector<Pair> b, Vector<float> sum) {
#if defined(MATLENS_AVX512)
  return _mm512_dpbf16_ps(sum, as<__m512bh>(a), as<__m512bh>(b));
#else
  sum += as<Vector<float>>(a & 0xffff0000) * as<Vector<float>>(b & 0xffff0000);
  return sum + as<Vector<float>>(a << 16) * as<Vector<float>>(b << 16);
#endif
}

/// Rounds sums of T to the 16-bit type that T is used for.
template <class T>
MATLENS_INLINE Vector<std::uint16_t, lanes<float>> narrowSums(Vector<float> sums) {
#if defined(MATLENS_AVX512)
  if constexpr (std::is_same_v<T, Pair>)
    return as<Vector<std::uint16_t, 16>>(_mm512_cvtneps_pbh(sums));
#endif
  return narrow<std::conditional_t<std::is_same_v<T, Pair>, Bfloat, Half>, lanes<float>>(sums);
}

}  // namespace matlens::cpu
