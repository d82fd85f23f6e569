#pragma once

#include <array>

#include "engine/backends/cpu/vector.h"

// Moving lanes within vectors, and reading or writing only some of them.
namespace matlens::cpu {

/// Lane i of the result is lane `Pick(i)` of x followed by y.
template <int Count, auto Pick, class V>
MATLENS_INLINE Vector<LaneOf<V>, Count> shuffle(V x, V y) {
  return [&]<int... I>(std::integer_sequence<int, I...>) {
#if __has_builtin(__builtin_shufflevector)
    return __builtin_shufflevector(x, y, std::integral_constant<int, Pick(I)>::value...);
#else  // GCC 11
    constexpr int n = lanesOf<V>;
    if constexpr (Count == n) {
      return __builtin_shuffle(x, y,
                               decltype(x < y){std::integral_constant<int, Pick(I)>::value...});
    } else {
      return Vector<LaneOf<V>, Count>{(Pick(I) < n ? x : y)[Pick(I) % n]...};
    }
#endif
  }(std::make_integer_sequence<int, Count>());
}

template <int First, int Count, class V>
MATLENS_INLINE Vector<LaneOf<V>, Count> slice(V vector) {
  return shuffle<Count, [](int i) { return First + i; }>(vector, vector);
}

/// Integers as wide as the lanes of V.
template <class V>
using IndicesOf = decltype(V{} < V{});

template <class V>
MATLENS_INLINE IndicesOf<V> laneNumbers() {
  return []<int... I>(std::integer_sequence<int, I...>) {
    return IndicesOf<V>{I...};
  }(std::make_integer_sequence<int, lanesOf<V>>());
}

/// Like `shuffle`, with lanes chosen at run time from one or two vectors.
template <class V, size_t N>
MATLENS_INLINE V permute(const std::array<V, N>& from, IndicesOf<V> indices) {
#if defined(MATLENS_AVX512)
  const auto picks = as<__m512i>(indices);
  if constexpr (lanesOf<V> == 16) {
    return N == 1 ? _mm512_permutexvar_ps(picks, from[0])
                  : _mm512_permutex2var_ps(from[0], picks, from[N - 1]);
  } else {
    return N == 1 ? _mm512_permutexvar_pd(picks, from[0])
                  : _mm512_permutex2var_pd(from[0], picks, from[N - 1]);
  }
#elif defined(MATLENS_AVX2)
  static_assert(N == 1);
  // A double moves as two floats.
  if constexpr (lanesOf<V> == 4) indices = indices << 1 | (indices << 1 | 1) << 32;
  return as<V>(_mm256_permutevar8x32_ps(as<__m256>(from[0]), as<__m256i>(indices)));
#else
  V picked{};
  for (int i = 0; i < lanesOf<V>; ++i)
    picked[i] = from[indices[i] / lanesOf<V> % N][indices[i] % lanesOf<V>];
  return picked;
#endif
}

/// Fills a vector with copies of `Count` consecutive elements.
template <class T, int Count = 1>
MATLENS_INLINE Vector<T> repeat(const std::byte* from) {
#if defined(MATLENS_AVX512)
  if constexpr (Count * sizeof(T) == 16)
    return as<Vector<T>>(_mm512_broadcast_f32x4(loadAs<__m128>(from)));
  if constexpr (Count * sizeof(T) == 8) return as<Vector<T>>(_mm512_set1_pd(loadAs<double>(from)));
#elif defined(MATLENS_AVX2)
  if constexpr (Count * sizeof(T) == 16)
    return as<Vector<T>>(_mm256_broadcast_ps(reinterpret_cast<const __m128*>(from)));
  if constexpr (Count * sizeof(T) == 8) return as<Vector<T>>(_mm256_set1_pd(loadAs<double>(from)));
#endif
  const auto elements = loadAs<std::array<T, Count>>(from);
  return [&]<int... I>(std::integer_sequence<int, I...>) {
    return Vector<T>{elements[I % Count]...};
  }(std::make_integer_sequence<int, lanes<T>>());
}

/// Adds neighbouring runs of `Unit` lanes. Each `Segment` lanes of the result hold the sums from
/// that part of x, and then those from y.
template <int Unit, int Segment, class V>
MATLENS_INLINE V addNeighbours(V x, V y) {
  constexpr auto even = [](int i) {
    const int place = i % (Segment / 2);
    return i / Segment * Segment + place / Unit * 2 * Unit + place % Unit +
           (i % Segment >= Segment / 2 ? lanesOf<V> : 0);
  };
  constexpr auto odd = [](int i) { return decltype(even)()(i) + Unit; };
  return shuffle<lanesOf<V>, even>(x, y) + shuffle<lanesOf<V>, odd>(x, y);
}

/// Applies addNeighbours to pairs of vectors until `Factor` lanes have become one.
template <int Factor, int Unit, int Segment, class V, size_t N>
MATLENS_INLINE auto addGroups(const std::array<V, N>& vectors) {
  if constexpr (Factor == 1) {
    return vectors;
  } else {
    std::array<V, (N + 1) / 2> sums;  // NOLINT(*-member-init): filled at once.
    MATLENS_UNROLL
    for (size_t i = 0; i < N; i += 2)
      sums[i / 2] = addNeighbours<Unit, Segment>(vectors[i], vectors[std::min(i + 1, N - 1)]);
    return addGroups<Factor / 2, Unit, Segment>(sums);
  }
}

/// Shuffles are cheapest within 16 bytes.
template <class T>
inline constexpr int segmentLanes = 16 / sizeof(T);

/// Lane i of the result is the sum across vector i, in an order that does not depend on N.
template <class V, size_t N>
MATLENS_INLINE auto sumEach(const std::array<V, N>& vectors) {
  constexpr int segment = segmentLanes<LaneOf<V>>;
  return addGroups<lanesOf<V> / segment, segment, lanesOf<V>>(
      addGroups<segment, 1, segment>(vectors));
}

/// Transposes a square of vectors by exchanging ever larger blocks across the diagonal.
template <class V, size_t Size, int Block = 1>
MATLENS_INLINE void transpose(std::array<V, Size>& rows) {
  constexpr int n = Size;
  constexpr auto first = [](int i) { return (i & Block) != 0 ? n + i - Block : i; };
  constexpr auto second = [](int i) { return (i & Block) != 0 ? n + i : i + Block; };
  MATLENS_UNROLL
  for (int i = 0; i < n; ++i) {
    if ((i & Block) != 0) continue;
    const V upper = rows[i];
    rows[i] = shuffle<n, first>(upper, rows[i + Block]);
    rows[i + Block] = shuffle<n, second>(upper, rows[i + Block]);
  }
  if constexpr (2 * Block < n) transpose<V, Size, 2 * Block>(rows);
}

/// Stores the first lanes in halves. AVX2's masked store is slow on AMD.
template <class V>
MATLENS_INLINE void storeFirst(std::byte* to, V vector, int count) {
  constexpr int half = lanesOf<V> / 2;
  if (count == lanesOf<V>) return storeAs(to, vector);
  if constexpr (half == 1) {
    if (count > 0) storeAs(to, vector[0]);
  } else if (count >= half) {
    storeAs(to, slice<0, half>(vector));
    storeFirst(to + sizeof(V) / 2, slice<half, half>(vector), count - half);
  } else {
    storeFirst(to, slice<0, half>(vector), count);
  }
}

/// Loads and stores the first lanes of a vector, and touches no memory beyond them. The other
/// lanes load as 0.
template <class T, int N = lanes<T>>
class Tail {
  using V = Vector<T, N>;

 public:
  explicit Tail(Index count = 0)
      : count_(static_cast<int>(std::clamp<Index>(count, 0, N))),
        mask_((std::uint64_t{1} << (count_ * std::max<int>(sizeof(T) / 4, 1))) - 1) {}

  MATLENS_INLINE V load(const std::byte* from) const {
#if defined(MATLENS_AVX512)
    if constexpr (sizeof(T) > 2) {
      return as<V>(_mm512_maskz_loadu_ps(mask_, from));
    } else if constexpr (sizeof(V) == 64) {
      return as<V>(_mm512_maskz_loadu_epi16(mask_, from));
    } else {
      return as<V>(_mm256_maskz_loadu_epi16(mask_, from));
    }
#elif defined(MATLENS_AVX2)
    if constexpr (sizeof(T) > 2) {
      const auto wanted = laneNumbers<Vector<float>>() < count_ * static_cast<int>(sizeof(T) / 4);
      return as<V>(_mm256_maskload_ps(reinterpret_cast<const float*>(from), as<__m256i>(wanted)));
    } else {
      // Masks cover pairs, so the last element is put in by itself.
      using Words = Vector<std::uint32_t, N / 2>;
      const auto pairs = as<V>(_mm_maskload_ps(reinterpret_cast<const float*>(from),
                                               as<__m128i>(laneNumbers<Words>() < count_ / 2)));
      const V last = V{} + loadAs<T>(from + (count_ - 1) * sizeof(T));
      return laneNumbers<V>() == static_cast<std::int16_t>(count_ - 1) ? last : pairs;
    }
#else
    return [&]<int... I>(std::integer_sequence<int, I...>) {
      return V{(I < count_ ? loadAs<T>(from + I * sizeof(T)) : T{0})...};
    }(std::make_integer_sequence<int, N>());
#endif
  }

  MATLENS_INLINE void store(std::byte* to, V vector) const {
#if defined(MATLENS_AVX512)
    if constexpr (sizeof(T) == 2) {
      _mm256_mask_storeu_epi16(to, mask_, as<__m256i>(vector));
    } else if constexpr (sizeof(V) == 64) {
      _mm512_mask_storeu_ps(to, mask_, as<__m512>(vector));
    } else if constexpr (sizeof(V) == 32) {
      _mm256_mask_storeu_ps(to, mask_, as<__m256>(vector));
    } else {
      _mm_mask_storeu_ps(to, mask_, as<__m128>(vector));
    }
#else
    storeFirst(to, vector, count_);
#endif
  }

 private:
  int count_;
  std::conditional_t<sizeof(T) == 2 && N == 32, std::uint32_t, std::uint16_t> mask_;
};

/// The same for elements of type T, which are widened if they have 16 bits.
template <class T>
class TailReader {
 public:
  explicit TailReader(Index count) : tail_(count) {}

  MATLENS_INLINE Vector<Held<T>> load(const std::byte* from) const {
    if constexpr (isNarrow<T>) {
      return widen<T, lanes<float>>(tail_.load(from));
    } else {
      return tail_.load(from);
    }
  }

 private:
  Tail<std::conditional_t<isNarrow<T>, std::uint16_t, T>, lanes<Held<T>>> tail_;
};

}  // namespace matlens::cpu
