#pragma once

#include <array>

#include "engine/backends/cpu/copy.h"
#include "engine/backends/cpu/schedule.h"

// The two real-valued kernels that do all the arithmetic. Each loops over a stack of matrices, so a
// tiny matrix pays for no call of its own.
namespace matlens::cpu {

/// 6 rows of these, with one row of B, fill the 16 registers of AVX2 or the 32 of AVX-512.
inline constexpr int tileVectors = vectorBytes == 64 ? 4 : 2;

/// C = A·B, or C += A·B, for a block small enough to be summed in registers.
template <class T>
struct Tile {
  Stack<const T> a, b;
  Stack<T> c;
  Index items = 1, depth = 0;
  int tailLanes = 0;  ///< Of the last vector of each row, if that is not whole.
  bool accumulate = false;
};

template <class T>
using TileKernel = void (*)(const Tile<T>&);

/// Runs `body(0)` to `body(Count - 1)` with no loop left, so that arrays stay in registers.
template <int Count, class Body>
[[gnu::always_inline]] inline void unrolled(const Body& body) {
  [&]<int... I>(std::integer_sequence<int, I...>)
      __attribute__((always_inline)) { (body(I), ...); }(std::make_integer_sequence<int, Count>());
}

/// Rows of B and C are contiguous.
template <class T, int Rows, int Vectors, bool HasTail>
[[gnu::flatten]] void outerTile(const Tile<T>& tile) {
  const auto [a, b, c, items, depth, tailLanes, accumulate] = tile;
  const Tail<T> tail(tailLanes);
  const auto loadVector = [&](const T* row, int v) {
    return HasTail && v == Vectors - 1 ? tail.load(row + v * lanes<T>) : load(row + v * lanes<T>);
  };
  for (Index item = 0; item < items; ++item) {
    const T* left = a.data + item * a.itemStride;
    const T* right = b.data + item * b.itemStride;
    std::array<std::array<Vector<T>, Vectors>, Rows> sums{};
    for (Index k = 0; k < depth; ++k, left += a.columnStride, right += b.rowStride) {
      std::array<Vector<T>, Vectors> row{};
      unrolled<Vectors>([&](int v) { row[v] = loadVector(right, v); });
      unrolled<Rows>([&](int i) {
        const T factor = left[i * a.rowStride];
        unrolled<Vectors>([&](int v) { sums[i][v] += factor * row[v]; });
      });
    }
    T* out = c.data + item * c.itemStride;
    unrolled<Rows>([&](int i) {
      unrolled<Vectors>([&](int v) {
        const Vector<T> sum = accumulate ? sums[i][v] + loadVector(out, v) : sums[i][v];
        HasTail&& v == Vectors - 1 ? tail.store(out + v * lanes<T>, sum)
                                   : store(out + v * lanes<T>, sum);
      });
      out += c.rowStride;
    });
  }
}

/// Rows of A and columns of B are contiguous.
template <class T, int Rows, int Columns>
[[gnu::flatten]] void dotTile(const Tile<T>& tile) {
  const auto [a, b, c, items, depth, tailLanes, accumulate] = tile;
  // A lone dot product keeps several sums going, or it would wait for each multiply-add.
  constexpr int chains = Rows * Columns < 4 ? 4 / (Rows * Columns) : 1;
  constexpr Index width = lanes<T>;
  const Tail<T> tail(static_cast<int>(depth % width));
  for (Index item = 0; item < items; ++item) {
    const T* left = a.data + item * a.itemStride;
    const T* right = b.data + item * b.itemStride;
    std::array<std::array<std::array<Vector<T>, Columns>, Rows>, chains> sums{};
    const auto add = [&](int chain, Index k, const auto& read) {
      std::array<Vector<T>, Columns> column{};
      unrolled<Columns>([&](int j) { column[j] = read(right + j * b.columnStride + k); });
      unrolled<Rows>([&](int i) {
        const Vector<T> row = read(left + i * a.rowStride + k);
        unrolled<Columns>([&](int j) { sums[chain][i][j] += row * column[j]; });
      });
    };
    const auto whole = [](const T* from) { return load(from); };
    Index k = 0;
    for (; k + chains * width <= depth; k += chains * width) {
      unrolled<chains>([&](int chain) { add(chain, k + chain * width, whole); });
    }
    for (; k + width <= depth; k += width) add(0, k, whole);
    if (k < depth) add(0, k, [&](const T* from) { return tail.load(from); });
    unrolled<Rows>([&](int i) {
      unrolled<Columns>([&](int j) {
        Vector<T> sum = sums[0][i][j];
        unrolled<chains - 1>([&](int chain) { sum += sums[chain + 1][i][j]; });
        T& out = c.data[item * c.itemStride + i * c.rowStride + j];
        out = accumulate ? out + sumOfLanes(sum) : sumOfLanes(sum);
      });
    });
  }
}

template <class T>
TileKernel<T> outerKernel(Index rows, Index columns) {
  static constexpr auto kernels = []<int... I>(std::integer_sequence<int, I...>) {
    return std::array<TileKernel<T>, sizeof...(I)>{
        outerTile<T, I / 2 / tileVectors + 1, I / 2 % tileVectors + 1, I % 2 == 1>...};
  }(std::make_integer_sequence<int, tileRows * tileVectors * 2>());
  return kernels[((rows - 1) * tileVectors + (columns - 1) / lanes<T>)*2 +
                 (columns % lanes<T> != 0)];
}

template <class T>
TileKernel<T> dotKernel(Index rows, Index columns) {
  static constexpr auto kernels = []<int... I>(std::integer_sequence<int, I...>) {
    return std::array<TileKernel<T>, sizeof...(I)>{
        dotTile<T, I / dotColumns + 1, I % dotColumns + 1>...};
  }(std::make_integer_sequence<int, dotRows * dotColumns>());
  return kernels[(rows - 1) * dotColumns + columns - 1];
}

/// Covers a block with tiles. B comes in panels of one tile's columns, `panelStride` apart.
template <class T>
void multiplyTiles(Route route, const Tile<T>& block, Index rows, Index columns,
                   Index panelStride) {
  const bool outer = route == Route::Outer;
  const Index height = outer ? tileRows : dotRows;
  const Index width = outer ? tileVectors * lanes<T> : dotColumns;
  Tile<T> tile = block;
  for (Index i = 0; i < rows;) {
    // Two even tiles beat a full one and a thin one, which would wait on its own sums.
    const Index left = rows - i;
    const Index m =
        outer && left > height && left < 2 * height ? (left + 1) / 2 : std::min(height, left);
    tile.a.data = block.a.at(i, 0).data;
    tile.b.data = block.b.data;
    for (Index j = 0; j < columns; j += width) {
      const Index n = std::min(width, columns - j);
      if (j > 0) tile.b.data += panelStride;
      tile.c.data = block.c.at(i, j).data;
      tile.tailLanes = static_cast<int>(n % lanes<T>);
      (outer ? outerKernel<T>(m, n) : dotKernel<T>(m, n))(tile);
    }
    i += m;
  }
}

}  // namespace matlens::cpu
