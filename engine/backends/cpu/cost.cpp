// The cost model. It takes a core to start two multiply-adds, two loads and one store each cycle,
// and a multiply-add to last four. Only the ranking that it gives matters.

#include <algorithm>
#include <cmath>

#include "engine/backends/cpu/schedule.h"

namespace matlens::cpu {
namespace {

constexpr double tileOverhead = 6;  // Finding the tile, and entering and leaving its loop.

constexpr double runOverhead = 2.5;  // The same for a run of a copy, which is rarely a whole line.

double real(Index number) { return static_cast<double>(number); }

/// Per element, for a copy to or from scratch memory in which `inner` is contiguous.
double copyCycles(const Schedule& s, const Axes& outer, const Axes& inner, Stride stride) {
  const double lanes = real(s.isa.vectorBytes / s.inputBytes());
  // Bfloat16 has no instruction that rounds it without flushing.
  const double move = stride == &Offsets::out && s.type == DType::BF16 ? 3 : 1.5;
  Index run = 1;
  const auto extend = [&](const Axes& axes) {
    for (auto axis = axes.rbegin(); axis != axes.rend(); ++axis) {
      if (axis->size > 1 && axis->stride.*stride != run) return false;
      run *= axis->size;
    }
    return true;
  };
  if (extend(inner) && extend(outer)) extend(s.product.batch);
  const auto widthFor = [&](Index size) {
    return std::min(lanes, std::exp2(std::floor(std::log2(real(size)))));
  };
  if (run > 1) return (std::ceil(real(run) / widthFor(run)) * move + runOverhead) / real(run);

  const Index side = std::min(inner.back().size, outer.back().size);
  // Scattered writes share their lines with other items, and so with other threads.
  if (side < 2 || outer.back().stride.*stride != 1)
    return stride == &Offsets::out ? 2 * move : move;
  const double width = widthFor(side);
  return (move + std::log2(width) / 2 + 4 / width) / width *
         (side % static_cast<Index>(width) == 0 ? 1 : 1.4);
}

/// Of tiles with these columns, from the top of a matrix to its bottom.
double columnOfTiles(const Schedule& s, Index columns) {
  if (columns == 0) return 0;
  const Index m = totalSize(s.product.rows);
  const Index k = totalSize(s.product.sums);
  const double tiles = real(ceilDiv(m, s.tileRows(columns)));
  const double rows = real(m) / tiles;
  const double passes = real(std::max<Index>(ceilDiv(k, s.depth), 1));
  const double widening = s.tile.widensB() ? 1 : 0;

  if (s.tile.route == Route::Grouped) {
    const double steps = real(ceilDiv(k, s.tile.group));
    const bool dense = s.bufferOut || s.product.rows.back().stride.out == columns;
    // Without mask registers, partial loads and stores take several instructions.
    const bool masks = s.isa.wide();
    const double store = !masks ? 3 : dense ? 0.8 : 1.8;
    return tiles * (steps * (rows + (masks ? 2 : 4)) / 2 + rows * store + tileOverhead);
  }
  if (s.tile.route == Route::Dot) {
    const double width = real(columns * s.parts());
    const double steps = real(ceilDiv(k * s.inputBytes(), s.isa.vectorBytes));
    const double step = std::max(rows * width + widening * width, 1.5 * (rows + width)) / 2;
    return tiles * (steps * step + passes * (rows * width * 1.2 + 4 + tileOverhead));
  }
  const double vectors = real(ceilDiv(columns, s.lanes()));
  const double steps = real(s.pairs() ? ceilDiv(k, 2) : k * s.parts());
  // The core overlaps short tiles, but a long one waits on its own sums.
  const double latency = std::min(4.0, 1 + steps / 16);
  const double step =
      std::max({(rows + widening) * vectors / 2, (rows + 1.5 * vectors) / 2, latency});
  return tiles * (steps * step + passes * (rows * vectors * 1.5 + tileOverhead));
}

double arithmeticCycles(const Schedule& s) {
  const Index n = totalSize(s.product.columns);
  const Index k = totalSize(s.product.sums);
  if (s.tile.route == Route::Shuffled)
    return (real(s.tile.group) * (real(k) + 1.5) + 1) / real(s.shuffledItems);
  if (s.tile.route == Route::Amx) {
    // At half the unit's rate of 512 multiply-adds a cycle, and after setting it up.
    return real(roundUp(totalSize(s.product.rows), amxTileSize)) * real(roundUp(n, amxTileSize)) *
               (real(roundUp(k, s.termUnit())) * (s.splits() ? 4 : 1) + 32) / 256 +
           1000;
  }
  return real(n / s.panel()) * columnOfTiles(s, s.panel()) + columnOfTiles(s, n % s.panel());
}

}  // namespace

double estimateCycles(const Schedule& s) {
  const auto& [batch, rows, columns, sums, conjugateA, conjugateB] = s.product;
  const double m = real(totalSize(rows));
  const double n = real(totalSize(columns));
  const double k = real(totalSize(sums));
  double cycles = arithmeticCycles(s);
  if (s.packA) cycles += m * k * copyCycles(s, rows, sums, &Offsets::a);
  if (s.packB && s.tile.route == Route::Dot) {
    cycles += n * k * (copyCycles(s, columns, sums, &Offsets::b) + (s.parts() == 2 ? 1 : 0));
  } else if (s.packB) {
    cycles += n * k * copyCycles(s, sums, columns, &Offsets::b) * (s.pairs() ? 1.5 : 1);
  }
  if (s.bufferOut) cycles += m * n * copyCycles(s, rows, columns, &Offsets::out);
  // A matrix that the caches must fetch again for each batch step, because it was not folded.
  const double fetched = (m * k + k * n + m * n) * real(s.storedBytes()) / 256;
  return (cycles + fetched) * real(totalSize(batch));
}

}  // namespace matlens::cpu
