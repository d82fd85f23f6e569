// The cost model. Only the ranking that it gives matters.

#include <algorithm>
#include <cmath>

#include "engine/backends/cpu/schedule.h"

namespace matlens::cpu {
namespace {

// What the core can do.
constexpr double perCycle = 2;            // Multiply-adds that start, and loads likewise.
constexpr double multiplyAddLatency = 4;  // The least time for a step that waits on its own sums.
constexpr double overlappedSteps = 16;    // About what the core sees ahead, into the next tile.
constexpr double fetchedPerCycle = 256;   // Bytes. So many that fetching only breaks near ties.

// The rest are estimates, in cycles, from the instructions that each job takes.
constexpr double tileOverhead = 6;      // Finding the tile, and entering and leaving its loop.
constexpr double runOverhead = 2.5;     // The same for a run of a copy, rarely a whole line.
constexpr double squareOverhead = 4;    // The same for a square that is transposed.
constexpr double vectorMove = 1.5;      // A load and a store.
constexpr double bfloatMove = 3;        // No instruction rounds to bfloat16 without flushing.
constexpr double sumReduction = 1.2;    // For each sum of a dot tile: its lanes added, and stored.
constexpr double reductionLatency = 4;  // The last of those additions, which nothing overlaps.
constexpr double denseStore = 0.8;      // A grouped row under a mask, where rows share a vector.
constexpr double maskedStore = 1.8;     // The same where each must first be moved to lane 0.
constexpr double partialStore = 3;      // The same without mask registers, in pieces.
constexpr double maskedLoads = 2;       // Instructions that load and arrange a group of B.
constexpr double partialLoads = 4;      // The same without mask registers.
constexpr double amxSetUp = 1000;       // Configuring the tile registers, and releasing them.

// Factors on other costs.
constexpr double vectorLoad = 1.5;     // Against a broadcast: a vector often spans two lines.
constexpr double scatteredWrite = 2;   // Its line is shared with other items, and so threads.
constexpr double raggedSquares = 1.4;  // Squares overlap at an edge, and copy some elements twice.
constexpr double pairedPacking = 1.5;  // Two rows of B are interleaved, not only copied.

constexpr double amxPerCycle = 256;   // Multiply-adds: half the unit's rate, as it waits on loads.
constexpr double amxStoreTerms = 32;  // Clearing and storing the sums, as one more block of terms.
constexpr double splitProducts = 4;   // Each of two halves of A meets each of two halves of B.

double real(Index number) { return static_cast<double>(number); }

/// Per element, for a copy to or from scratch memory in which `inner` is contiguous.
double copyCycles(const Schedule& s, const Axes& outer, const Axes& inner, Stride stride) {
  const double lanes = real(s.isa.vectorBytes / s.inputBytes());
  const double move = stride == &Offsets::out && s.type == DType::BF16 ? bfloatMove : vectorMove;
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
  if (side < 2 || outer.back().stride.*stride != 1)
    return stride == &Offsets::out ? scatteredWrite * move : move;
  const double width = widthFor(side);
  return (move + std::log2(width) / perCycle + squareOverhead / width) / width *
         (side % static_cast<Index>(width) == 0 ? 1 : raggedSquares);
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
    const bool masks = s.isa.wide();
    const double store = !masks ? partialStore : dense ? denseStore : maskedStore;
    return tiles * (steps * (rows + (masks ? maskedLoads : partialLoads)) / perCycle +
                    rows * store + tileOverhead);
  }
  if (s.tile.route == Route::Dot) {
    const double width = real(columns * s.parts());
    const double steps = real(ceilDiv(k * s.inputBytes(), s.isa.vectorBytes));
    const double step =
        std::max(rows * width + widening * width, vectorLoad * (rows + width)) / perCycle;
    return tiles * (steps * step +
                    passes * (rows * width * sumReduction + reductionLatency + tileOverhead));
  }
  const double vectors = real(ceilDiv(columns, s.lanes()));
  const double steps = real(s.pairs() ? ceilDiv(k, 2) : k * s.parts());
  // The core overlaps short tiles, but a long one waits on its own sums.
  const double latency = std::min(multiplyAddLatency, 1 + steps / overlappedSteps);
  const double step = std::max(
      {(rows + widening) * vectors / perCycle, (rows + vectorLoad * vectors) / perCycle, latency});
  return tiles * (steps * step + passes * (rows * vectors * vectorMove + tileOverhead));
}

double arithmeticCycles(const Schedule& s) {
  const Index n = totalSize(s.product.columns);
  const Index k = totalSize(s.product.sums);
  if (s.tile.route == Route::Shuffled)
    return (real(s.tile.group) * (real(k) + vectorMove) + 1) / real(s.shuffledItems);
  if (s.tile.route == Route::Amx) {
    return real(roundUp(totalSize(s.product.rows), amxTileSize)) * real(roundUp(n, amxTileSize)) *
               (real(roundUp(k, s.termUnit())) * (s.splits() ? splitProducts : 1) + amxStoreTerms) /
               amxPerCycle +
           amxSetUp;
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
    cycles += n * k * copyCycles(s, sums, columns, &Offsets::b) * (s.pairs() ? pairedPacking : 1);
  }
  if (s.bufferOut) cycles += m * n * copyCycles(s, rows, columns, &Offsets::out);
  // A matrix that the caches must fetch again for each batch step, because it was not folded.
  const double fetched = (m * k + k * n + m * n) * real(s.storedBytes()) / fetchedPerCycle;
  return (cycles + fetched) * real(totalSize(batch));
}

}  // namespace matlens::cpu
