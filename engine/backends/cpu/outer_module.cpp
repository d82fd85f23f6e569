// The tile that does most of the arithmetic: each element of A times a row of B.

#include "engine/backends/cpu/kernels.h"

namespace matlens::cpu {
namespace {

template <class V>
MATLENS_INLINE V alternating(LaneOf<V> even, LaneOf<V> odd) {
  return shuffle<lanesOf<V>, [](int i) { return i % 2 * lanesOf<V>; }>(V{} + even, V{} + odd);
}

/// Rows of B and C are contiguous.
///
/// A complex product is i·Σ Im(a)·b + Σ Re(a)·b: two passes of the real loop over B as it lies,
/// with one turn of the sums between them.
template <class T, class StoredB, int Rows, int Vectors, bool HasTail>
MATLENS_KERNEL void outerTile(const KernelStep& step) {
  using Sum = SumOf<T>;
  using V = Vector<Sum>;
  constexpr int width = lanes<T>;
  constexpr bool mayBeComplex = std::is_floating_point_v<StoredB>;
  const Loop rows = step.rows;
  const Loop terms = step.terms;
  const Index last = step.columns.count - (Vectors - 1) * width;
  const TailReader<StoredB> tailOfB(last);
  const Tail<Sum> tail(last);
  const auto isTail = [](int v) { return HasTail && v == Vectors - 1; };

  walk(step, [&](const std::byte* a, const std::byte* b, std::byte* c) {
    std::array<std::array<V, Vectors>, Rows> sums;  // NOLINT(*-member-init): filled at once.
    const auto forEachSum = [&](const auto& visit) {
      std::byte* out = c;
      MATLENS_UNROLL
      for (int i = 0; i < Rows; ++i, out += rows.c) {
        MATLENS_UNROLL
        for (int v = 0; v < Vectors; ++v) visit(sums[i][v], out, v);
      }
    };
    forEachSum([](V& sum, std::byte*, int) { sum = V{}; });
    if (step.accumulate)
      forEachSum([](V&, std::byte* out, int v) { __builtin_prefetch(out + v * vectorBytes); });

    for (bool imaginary = mayBeComplex && step.twoParts;; imaginary = false) {
      const std::byte* left = imaginary ? a + sizeof(T) : a;
      const std::byte* right = b;
      for (Index k = terms.count; k > 0; --k, left += terms.a, right += terms.b) {
        std::array<Vector<T>, Vectors> row;  // NOLINT(*-member-init): filled at once.
        MATLENS_UNROLL
        for (int v = 0; v < Vectors; ++v) {
          const std::byte* from = right + v * width * sizeof(StoredB);
          row[v] = isTail(v) ? tailOfB.load(from) : load<StoredB>(from);
        }
        MATLENS_UNROLL
        for (int i = 0; i < Rows; ++i) {
          const Vector<T> factor = repeat<T>(left + i * rows.a);
          MATLENS_UNROLL
          for (int v = 0; v < Vectors; ++v) sums[i][v] = multiplyAdd(factor, row[v], sums[i][v]);
        }
      }
      if (!imaginary) break;
      const V signs =
          step.conjugateA == step.conjugateB ? alternating<V>(-1, 1) : alternating<V>(1, -1);
      forEachSum([&](V& sum, std::byte*, int) {
        sum = signs * shuffle<width, [](int i) { return i ^ 1; }>(sum, sum);
      });
    }
    // A·conj(B) is conj(conj(A)·B).
    if (mayBeComplex && step.conjugateB)
      forEachSum([](V& sum, std::byte*, int) { sum *= alternating<V>(1, -1); });

    if constexpr (isa.wide() && sizeof(T) == 4 && !isNarrow<StoredB>) {
      if (step.narrow) {
        const Tail<std::uint16_t, width> narrowTail(last);
        return forEachSum([&](V& sum, std::byte* out, int v) {
          out += v * vectorBytes / 2;
          isTail(v) ? narrowTail.store(out, narrowSums<T>(sum)) : storeAs(out, narrowSums<T>(sum));
        });
      }
    }
    if (step.accumulate) {
      forEachSum([&](V& sum, std::byte* out, int v) {
        sum += isTail(v) ? tail.load(out + v * vectorBytes) : load<Sum>(out + v * vectorBytes);
      });
    }
    forEachSum([&](V& sum, std::byte* out, int v) {
      isTail(v) ? tail.store(out + v * vectorBytes, sum) : storeAs(out + v * vectorBytes, sum);
    });
  });
}

}  // namespace

Kernel outerKernel(const TileKind& kind, Index rows, Index columns) {
  return withTypes(kind, [&]<class T, class StoredB>() {
    constexpr int most = isa.outerVectors();
    const Index vectors = ceilDiv(columns, lanes<T>);
    const bool hasTail = columns % lanes<T> != 0;
    if constexpr (isNarrow<StoredB>) {
      // These wait for memory, so two widths are enough: all the vectors, or one.
      return pick<mostWideningRows>(rows - 1, [&]<int R>() {
        return vectors == 1 ? outerTile<T, StoredB, R + 1, 1, true>
                            : outerTile<T, StoredB, R + 1, most, false>;
      });
    } else {
      return pick<most>(vectors - 1, [&]<int V>() {
        // Where masks are cheap, only the widest tile is worth compiling without one.
        constexpr bool alwaysMasked = isa.wide() && V + 1 < most;
        return pick<isa.outerRows(V + 1)>(rows - 1, [&]<int R>() {
          return hasTail ? outerTile<T, T, R + 1, V + 1, true>
                         : outerTile<T, T, R + 1, V + 1, alwaysMasked>;
        });
      });
    }
  });
}

}  // namespace matlens::cpu
