#pragma once

#include <cstring>
#include <utility>

#if defined(__AVX2__)
#include <immintrin.h>
#endif

#include "engine/core/scalar.h"

// Vectors of MATLENS_VECTOR_BYTES, on the compiler's vector types. This is the only file that knows
// instruction sets, and only the kernel modules may include it.
namespace matlens::cpu {

inline constexpr int vectorBytes = MATLENS_VECTOR_BYTES;

#if MATLENS_VECTOR_BYTES == 64 && defined(__AVX512F__)
#define MATLENS_AVX512
#elif MATLENS_VECTOR_BYTES == 32 && defined(__AVX2__)
#define MATLENS_AVX2
#endif

template <class T, int Bytes>
struct VectorOf {
  using Type [[gnu::vector_size(Bytes)]] = T;
};
template <class T, int Bytes = vectorBytes>
using Vector = typename VectorOf<T, Bytes>::Type;

template <class T>
inline constexpr int lanes = vectorBytes / static_cast<int>(sizeof(T));

template <class V>
V loadAs(const void* from) {
  V vector;
  std::memcpy(&vector, from, sizeof vector);
  return vector;
}

template <class V>
void storeAs(void* to, V vector) {
  std::memcpy(to, &vector, sizeof vector);
}

// A load widens 16-bit elements to float, and a store rounds them to nearest even.

template <class T>
Vector<T> load(const T* from) {
  return loadAs<Vector<T>>(from);
}

template <class T>
void store(T* to, Vector<T> vector) {
  storeAs(to, vector);
}

using Words = Vector<std::uint32_t>;
using HalfWords = Vector<std::uint16_t, vectorBytes / 2>;

inline Vector<float> load(const Eigen::bfloat16* from) {
#if defined(MATLENS_AVX512)
  const auto words = std::bit_cast<Words>(_mm512_cvtepu16_epi32(loadAs<__m256i>(from)));
#elif defined(MATLENS_AVX2)
  const auto words = std::bit_cast<Words>(_mm256_cvtepu16_epi32(loadAs<__m128i>(from)));
#else
  const auto words = __builtin_convertvector(loadAs<HalfWords>(from), Words);
#endif
  return std::bit_cast<Vector<float>>(words << 16);
}

inline void store(Eigen::bfloat16* to, Vector<float> vector) {
  const auto bits = std::bit_cast<Words>(vector);
  const Words rounded = (bits + 0x7fff + ((bits >> 16) & 1)) >> 16;
  // NOLINTNEXTLINE(misc-redundant-expression): rounding could carry a NaN into infinity.
  const Words words = vector == vector ? rounded : Words{} + 0x7fc0;
#if defined(MATLENS_AVX2)
  const auto both = std::bit_cast<__m256i>(words);
  storeAs(to, _mm_packus_epi32(_mm256_castsi256_si128(both), _mm256_extracti128_si256(both, 1)));
#else
  storeAs(to, __builtin_convertvector(words, HalfWords));
#endif
}

inline Vector<float> load(const Eigen::half* from) {
#if defined(MATLENS_AVX512)
  return _mm512_cvtph_ps(loadAs<__m256i>(from));
#elif defined(MATLENS_AVX2)
  return _mm256_cvtph_ps(loadAs<__m128i>(from));
#else
  Vector<float> vector{};
  for (int i = 0; i < lanes<float>; ++i) vector[i] = static_cast<float>(from[i]);
  return vector;
#endif
}

inline void store(Eigen::half* to, Vector<float> vector) {
#if defined(MATLENS_AVX512)
  storeAs(to, _mm512_cvtps_ph(vector, _MM_FROUND_TO_NEAREST_INT));
#elif defined(MATLENS_AVX2)
  storeAs(to, _mm256_cvtps_ph(vector, _MM_FROUND_TO_NEAREST_INT));
#else
  for (int i = 0; i < lanes<float>; ++i) to[i] = Eigen::half(vector[i]);
#endif
}

template <size_t First, class V, size_t... I>
auto slice(V vector, std::index_sequence<I...> /*lanes*/) {
  return __builtin_shufflevector(vector, vector, (First + I)...);
}

template <class V>
inline constexpr size_t lanesOf = sizeof(V) / sizeof(V{}[0]);

template <class V>
auto lowHalf(V vector) {
  return slice<0>(vector, std::make_index_sequence<lanesOf<V> / 2>());
}

template <class V>
auto highHalf(V vector) {
  return slice<lanesOf<V> / 2>(vector, std::make_index_sequence<lanesOf<V> / 2>());
}

template <class V>
auto sumOfLanes(V vector) {
  if constexpr (lanesOf<V> == 2) {
    return vector[0] + vector[1];
  } else {
    return sumOfLanes(lowHalf(vector) + highHalf(vector));
  }
}

/// Stores fewer lanes than the vector has, in halves. AVX2's masked store is slow on AMD.
template <class T, class V>
[[gnu::always_inline]] inline void storeFirst(T* to, V vector, int count) {
  constexpr int half = lanesOf<V> / 2;
  if constexpr (half == 1) {
    if (count > 0) *to = vector[0];
  } else if (count >= half) {
    storeAs(to, lowHalf(vector));
    if (count > half) storeFirst(to + half, highHalf(vector), count - half);
  } else {
    storeFirst(to, lowHalf(vector), count);
  }
}

/// Loads and stores the first few lanes, and touches no memory beyond them. Other lanes load as 0.
template <class T>
class Tail {
 public:
  explicit Tail(int count) : count_(count) {}

  [[gnu::always_inline]] Vector<T> load(const T* from) const {
#if defined(MATLENS_AVX512)
    return std::bit_cast<Vector<T>>(_mm512_maskz_loadu_ps(mask(), from));
#elif defined(MATLENS_AVX2)
    const __m256i mask =
        _mm256_cmpgt_epi32(_mm256_set1_epi32(words()), _mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7));
    return std::bit_cast<Vector<T>>(_mm256_maskload_ps(reinterpret_cast<const float*>(from), mask));
#else
    return [&]<size_t... I>(std::index_sequence<I...>) {
      return Vector<T>{(static_cast<int>(I) < count_ ? from[I] : T{0})...};
    }(std::make_index_sequence<lanes<T>>());
#endif
  }

  [[gnu::always_inline]] void store(T* to, Vector<T> vector) const {
#if defined(MATLENS_AVX512)
    _mm512_mask_storeu_ps(to, mask(), std::bit_cast<__m512>(vector));
#else
    storeFirst(to, vector, count_);
#endif
  }

 private:
  int words() const { return count_ * static_cast<int>(sizeof(T) / 4); }
  std::uint16_t mask() const { return static_cast<std::uint16_t>((1U << words()) - 1); }

  int count_;
};

/// Transposes a square of vectors by exchanging ever larger blocks across the diagonal.
template <class V, size_t N, size_t Block = 1>
[[gnu::always_inline]] inline void transpose(std::array<V, N>& rows) {
  [&]<size_t... I>(std::index_sequence<I...>) __attribute__((always_inline)) {
#pragma GCC unroll 16
    for (size_t i = 0; i < N; ++i) {
      if ((i & Block) != 0) continue;
      const V upper = rows[i];
      const V lower = rows[i + Block];
      rows[i] = __builtin_shufflevector(upper, lower, ((I & Block) != 0 ? N + I - Block : I)...);
      rows[i + Block] =
          __builtin_shufflevector(upper, lower, ((I & Block) != 0 ? N + I : I + Block)...);
    }
  }(std::make_index_sequence<N>());
  if constexpr (2 * Block < N) transpose<V, N, 2 * Block>(rows);
}

}  // namespace matlens::cpu
