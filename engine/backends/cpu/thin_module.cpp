// Tiles for products with too few columns to fill a vector.

#include "engine/backends/cpu/kernels.h"

namespace matlens::cpu {
namespace {

/// Rows of A, columns of B and rows of C are contiguous. The terms of pairs are counted singly.
template <class T, class StoredB, int Rows, int Columns>
MATLENS_KERNEL void dotTile(const KernelStep& step) {
  using Sum = SumOf<T>;
  constexpr bool paired = std::is_same_v<T, Pair>;
  using Term = std::conditional_t<paired, std::uint16_t, T>;
  using TermOfB = std::conditional_t<paired, std::uint16_t, StoredB>;
  constexpr int width = lanes<Term>;
  constexpr int size = Rows * Columns;
  // A lone dot product keeps several sums going, or it would wait for each multiply-add.
  constexpr int chains = size < 4 ? 4 / size : 1;
  const Loop rows = step.rows;
  const Loop columns = step.columns;
  const Index depth = step.terms.count;
  const TailReader<Term> tailOfA(depth % width);
  const TailReader<TermOfB> tailOfB(depth % width);

  walk(step, [&](const std::byte* a, const std::byte* b, std::byte* c) {
    std::array<std::array<Vector<Sum>, size>, chains> sums;  // NOLINT(*-member-init)
    MATLENS_UNROLL
    for (int i = 0; i < chains * size; ++i) sums[i / size][i % size] = Vector<Sum>{};
    const auto add = [&](int chain, bool isTail) {
      std::array<Vector<T>, Columns> column;  // NOLINT(*-member-init): filled at once.
      MATLENS_UNROLL
      for (int j = 0; j < Columns; ++j) {
        const std::byte* from = b + j * columns.b;
        column[j] = as<Vector<T>>(isTail ? tailOfB.load(from) : load<TermOfB>(from));
      }
      MATLENS_UNROLL
      for (int i = 0; i < Rows; ++i) {
        const std::byte* from = a + i * rows.a;
        const auto row = as<Vector<T>>(isTail ? tailOfA.load(from) : load<Term>(from));
        MATLENS_UNROLL
        for (int j = 0; j < Columns; ++j)
          sums[chain][i * Columns + j] = multiplyAdd(row, column[j], sums[chain][i * Columns + j]);
      }
      a += vectorBytes;
      b += width * sizeof(TermOfB);
    };
    Index left = depth;
    for (; left >= chains * width; left -= chains * width) {
      MATLENS_UNROLL
      for (int chain = 0; chain < chains; ++chain) add(chain, false);
    }
    for (; chains > 1 && left >= width; left -= width) add(0, false);
    if (left > 0) add(0, true);
    MATLENS_UNROLL
    for (int i = size; i < chains * size; ++i) sums[0][i % size] += sums[i / size][i % size];

    const auto totals = sumEach(sums[0]);
    const auto write = [&]<int Count>() {
      using Piece = Vector<Sum, Count>;
      MATLENS_UNROLL
      for (int first = 0; first < size; first += Count) {
        std::byte* out = c + first / Columns * rows.c;
        const auto piece = loadAs<Piece>(reinterpret_cast<const Sum*>(&totals) + first);
        storeAs(out, step.accumulate ? piece + loadAs<Piece>(out) : piece);
      }
    };
    if (rows.c == Columns * sizeof(Sum)) {
      write.template operator()<std::min(size, lanes<Sum>)>();
    } else {
      write.template operator()<Columns>();
    }
  });
}

/// Lane j·Group + g of the sums takes every term k of column j with k mod Group = g. So A needs
/// no shuffle, only a repeating load, and one shuffle of B serves all the rows.
///
/// Rows of A and C are contiguous, and Group terms of every column of B lie within one vector.
template <class T, int Group, int Rows>
MATLENS_KERNEL void groupedTile(const KernelStep& step) {
  using V = Vector<T>;
  using Lane = LaneOf<IndicesOf<V>>;
  constexpr int width = lanes<T> / Group;
  const Loop rows = step.rows;
  const Loop terms = step.terms;
  const auto n = static_cast<Lane>(step.columns.count);
  const auto termStride = static_cast<Lane>(terms.b / Index{sizeof(T)});
  const auto columnStride = static_cast<Lane>(step.columns.b / Index{sizeof(T)});
  const auto lane = laneNumbers<V>();
  const auto picks = (lane & (Group - 1)) * termStride + lane / Group * columnStride;
  const Tail<T> window((Group - 1) * termStride + (n - 1) * columnStride + 1);
  // The odd terms come first, so that no load passes the end of a row.
  const Index first = (terms.count - 1) % Group + 1;
  const auto isFirst = (lane & (Group - 1)) < static_cast<Lane>(first);
  const Index steps = (terms.count - first) / Group;

  // Where addGroups leaves row i and column j of the Group rows that one vector will hold.
  const bool dense = rows.c == n * Index{sizeof(T)};
  const Lane pitch = dense ? n : width;
  IndicesOf<V> i{};
  for (Lane row = 1; row < Group; ++row) i -= lane >= row * pitch;
  const auto j = lane - i * pitch;
  constexpr int run = segmentLanes<T> / Group;
  const auto places = j / run * segmentLanes<T> + i * run + j % run;
  const Tail<T> wholeGroup(Group * n);
  const Tail<T> lastGroup(Rows % Group * n);
  const Tail<T, width> oneRow(n);

  walk(step, [&](const std::byte* a, const std::byte* b, std::byte* c) {
    std::array<V, Rows> sums;  // NOLINT(*-member-init): filled at once.
    V right = permute(std::array{window.load(b)}, picks);
    MATLENS_UNROLL
    for (int r = 0; r < Rows; ++r)
      sums[r] = isFirst ? repeat<T, Group>(a + r * rows.a) * right : V{};
    a += first * sizeof(T);
    b += first * terms.b;
    for (Index k = steps; k > 0; --k, a += Group * sizeof(T), b += Group * terms.b) {
      right = permute(std::array{window.load(b)}, picks);
      MATLENS_UNROLL
      for (int r = 0; r < Rows; ++r) sums[r] += repeat<T, Group>(a + r * rows.a) * right;
    }

    const auto totals = addGroups<Group, 1, segmentLanes<T>>(sums);
    if (dense) {
      MATLENS_UNROLL
      for (int r = 0; r < Rows; r += Group, c += Group * rows.c) {
        (r + Group <= Rows ? wholeGroup : lastGroup)
            .store(c, permute(std::array{totals[r / Group]}, places));
      }
      return;
    }
    MATLENS_UNROLL
    for (int r = 0; r < Rows; ++r, c += rows.c) {
      const V ordered = permute(std::array{totals[r / Group]}, places);
      oneRow.store(
          c, loadAs<Vector<T, width>>(reinterpret_cast<const T*>(&ordered) + r % Group * width));
    }
  });
}

/// One or more whole matrices of each tensor lie in `Vectors` vectors, in any layout. The counts
/// of rows, columns and terms are the lanes that A, B and C take up; `extra` is a ShuffleTable.
template <class T, int Vectors, int Terms>
MATLENS_KERNEL void shuffledTile(const KernelStep& step) {
  using V = Vector<T>;
  const auto& table = *static_cast<const ShuffleTable*>(step.extra);
  std::array<Tail<T>, Vectors> ofA, ofB, ofC;
  std::array<std::array<IndicesOf<V>, Terms>, Vectors> picksA{}, picksB{};
  MATLENS_UNROLL
  for (int v = 0; v < Vectors; ++v) {
    ofA[v] = Tail<T>(step.rows.count - v * lanes<T>);
    ofB[v] = Tail<T>(step.columns.count - v * lanes<T>);
    ofC[v] = Tail<T>(step.terms.count - v * lanes<T>);
    MATLENS_UNROLL
    for (int k = 0; k < Terms; ++k) {
      picksA[v][k] = loadAs<IndicesOf<V>>(&table.a[k][v * vectorBytes]);
      picksB[v][k] = loadAs<IndicesOf<V>>(&table.b[k][v * vectorBytes]);
    }
  }
  walk(step, [&](const std::byte* a, const std::byte* b, std::byte* c) {
    std::array<V, Vectors> left, right;  // NOLINT(*-member-init): filled at once.
    MATLENS_UNROLL
    for (int v = 0; v < Vectors; ++v) {
      left[v] = ofA[v].load(a + v * vectorBytes);
      right[v] = ofB[v].load(b + v * vectorBytes);
    }
    MATLENS_UNROLL
    for (int v = 0; v < Vectors; ++v) {
      V sum{};
      MATLENS_UNROLL
      for (int k = 0; k < Terms; ++k)
        sum += permute(left, picksA[v][k]) * permute(right, picksB[v][k]);
      ofC[v].store(c + v * vectorBytes, sum);
    }
  });
}

int powerOfTwo(Index size) { return std::countr_zero(static_cast<std::uint64_t>(size)); }

}  // namespace

Kernel dotKernel(const TileKind& kind, Index rows, Index columns) {
  return withTypes(kind, [&]<class T, class StoredB>() {
    return pick<isa.wide() ? 3 : 2>(powerOfTwo(columns), [&]<int C>() {
      return pick<4>(powerOfTwo(rows), []<int R>() {
        constexpr int most = isNarrow<StoredB> ? mostWideningRows : isa.dotRows(1 << C);
        return dotTile<T, StoredB, std::min(1 << R, most), 1 << C>;
      });
    });
  });
}

#if MATLENS_VECTOR_BYTES >= 32

Kernel groupedKernel(const TileKind& kind, Index rows) {
  return pick<mostTileRows>(rows - 1, [&]<int R>() {
    return kind.input == TileInput::F64 ? groupedTile<double, 2, R + 1>
           : kind.group == 2            ? groupedTile<float, 2, R + 1>
                                        : groupedTile<float, 4, R + 1>;
  });
}

#endif
#if MATLENS_VECTOR_BYTES == 64

Kernel shuffledKernel(const TileKind& kind, Index terms) {
  return pick<2>(kind.group - 1, [&]<int V>() {
    return pick<mostShuffledTerms>(terms - 1, [&]<int K>() {
      return kind.input == TileInput::F64 ? shuffledTile<double, V + 1, K + 1>
                                          : shuffledTile<float, V + 1, K + 1>;
    });
  });
}

#endif

}  // namespace matlens::cpu
