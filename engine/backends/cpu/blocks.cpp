// The sizes of tiles, of packed blocks and of tasks.

#include <algorithm>
#include <limits>

#include "engine/backends/cpu/schedule.h"
#include "engine/platform/processor.h"

namespace matlens::cpu {
namespace {

constexpr Index mostRows = 1056;  // Packing B again costs under 1 % of this many rows.
constexpr Index mostColumns = 2048;
constexpr Index cacheLine = 64;
constexpr double cyclesPerThread = 4000;  // Waking a thread costs about half of this.

/// The size of the fewest equal blocks of at most `most`, as a multiple of `unit`.
Index evenBlock(Index size, Index most, Index unit) {
  return std::min(size,
                  roundUp(ceilDiv(size, ceilDiv(size, std::max(most / unit * unit, unit))), unit));
}

/// Dot tiles sum in an order that depends on their size, so blocks must not cut them.
Index rowUnit(const Schedule& s) {
  return s.tile.route == Route::Amx ? amxTileSize : s.tile.route == Route::Dot ? mostTileRows : 2;
}

/// Takes the heads of a streamed B together if they lie side by side, so that it is read in order.
bool chooseStreamedItems(Schedule& s) {
  const Product& p = s.product;
  if (!s.streamsB || p.batch.empty()) return false;
  const bool dot = s.tile.route == Route::Dot;
  const Axis& heads = p.batch.back();
  if (heads.stride.b >= (dot ? p.columns : p.sums).back().stride.b) return false;
  // What is read again, which is A or the sums, has to stay in the first-level cache.
  const Index kept = s.rows * (dot ? s.depth : s.columns) * s.sumBytes();
  const Index packed = s.packB ? s.packingOfB(s.depth, s.columns).bytes : 0;
  s.items = evenBlock(heads.size, (32 << 10) / (kept + packed), 1);
  s.itemAxes = {heads};
  s.otherBatch.pop_back();
  return true;
}

/// Small matrices go through the kernels many at a time.
void chooseItems(Schedule& s) {
  s.otherBatch = s.product.batch;
  if (chooseStreamedItems(s)) return;
  const Index bytes = (s.rows * s.depth + s.depth * s.columns + s.rows * s.columns) * s.sumBytes();
  // Every KernelStep after the first should find its data in the first-level cache.
  const bool oneStep =
      !s.packA && !s.packB && !s.bufferOut &&
      (s.tile.route == Route::Shuffled ||
       (s.columns <= s.panel() && s.rows % ceilDiv(s.rows, s.tileRows(s.columns)) == 0));
  Index fitting = (oneStep ? 256 << 10 : 16 << 10) / bytes;
  while (!s.otherBatch.empty() && s.itemAxes.size() < mostItemAxes) {
    const Axis axis = s.otherBatch.back();
    s.otherBatch.pop_back();
    s.itemAxes.insert(s.itemAxes.begin(), axis);
    s.items = evenBlock(axis.size, fitting, s.itemAxes.size() == 1 ? s.shuffledItems : 1);
    fitting /= axis.size;
    if (fitting < 2) break;
  }
  if (s.itemAxes.empty()) s.itemAxes.emplace_back();
}

/// The cycles until the busiest thread is done, if a whole product takes `work`.
double finishingTime(const Schedule& s, double work) {
  const auto real = [](Index number) { return static_cast<double>(number); };
  const Product& p = s.product;
  const double items = real(s.items * totalSize(std::span(s.itemAxes).subspan(1)));
  const double share = items / real(totalSize(p.batch)) * real(s.rows) / real(totalSize(p.rows)) *
                       real(s.columns) / real(totalSize(p.columns));
  // Each task fetches its own rows of A and columns of B, and may pack them.
  const double vectors = real(totalSize(p.sums)) / real(s.lanes()) * items;
  const double fetching =
      vectors * real(s.rows * (s.packA ? 3 : 1) + s.columns * (s.packB ? 3 : 1));
  return real(ceilDiv(s.tasks(), s.threads)) * (work * share + fetching + 100);
}

/// Cuts blocks smaller, one size at a time, and keeps the sizes with which the threads end soonest.
void balance(Schedule& s, double work) {
  struct Cut {
    Index* block;
    Index size, unit;
  };
  std::vector<Cut> cuts{
      {&s.items, s.itemAxes[0].size, s.itemAxes.size() == 1 ? s.shuffledItems : 1}};
  if (s.tile.route != Route::Shuffled) {
    cuts.push_back({&s.rows, totalSize(s.product.rows), rowUnit(s)});
    cuts.push_back({&s.columns, totalSize(s.product.columns), s.panel()});
  }
  std::array best{s.items, s.rows, s.columns};
  double bestTime = finishingTime(s, work);
  for (int round = 0; round < 4 * s.threads; ++round) {
    struct {
      double time = std::numeric_limits<double>::infinity();
      Index* block = nullptr;
      Index size = 0;
    } next;
    for (const auto& [block, size, unit] : cuts) {
      const Index before = *block;
      if (before <= unit) continue;
      *block = evenBlock(size, before - 1, unit);
      if (const double time = finishingTime(s, work); time < next.time)
        next = {time, block, *block};
      *block = before;
    }
    if (next.block == nullptr) break;
    *next.block = next.size;
    if (next.time < 0.98 * bestTime) {
      best = {s.items, s.rows, s.columns};
      bestTime = next.time;
    }
  }
  std::tie(s.items, s.rows, s.columns) = std::tuple_cat(best);
}

}  // namespace

Index Schedule::termUnit() const {
  return tile.route == Route::Amx ? 64 / inputBytes() : interleavesB() ? 2 : 1;
}

Index Schedule::panel() const {
  if (tile.route == Route::Amx) return amxTileSize;
  return tile.route == Route::Dot ? isa.dotColumns() / parts() : isa.outerVectors() * lanes();
}

Index Schedule::tileRows(Index tileColumns) const {
  if (tile.route == Route::Amx) return amxTileSize;
  if (tile.widensB()) return mostWideningRows;
  return tile.route == Route::Dot ? isa.dotRows(tileColumns * parts())
                                  : isa.outerRows(ceilDiv(tileColumns, lanes()));
}

Packing Schedule::packingOfA(Index blockRows, Index terms) const {
  const Index pitch = roundUp(terms, termUnit()) * inputBytes();
  if (tile.route != Route::Amx) return {pitch, 0, blockRows * pitch};
  // An odd number of lines keeps a tile's rows out of each other's cache sets.
  const Index odd = pitch | cacheLine;
  return {odd, 0, roundUp(blockRows, amxTileSize) * odd};
}

Packing Schedule::packingOfB(Index terms, Index blockColumns) const {
  if (tile.route == Route::Dot) {
    const Index pitch = terms * inputBytes() * parts();
    return {pitch, panel() * pitch, blockColumns * pitch};
  }
  // Narrow matrices are packed without gaps, so that a batch of them is copied as one run.
  const Index width = tile.route == Route::Amx ? amxTileSize
                      : blockColumns <= 2 * lanes()
                          ? blockColumns
                          : std::min(panel(), roundUp(blockColumns, lanes()));
  const Index bytes = width * roundUp(terms, termUnit()) * inputBytes() * (splits() ? 2 : 1);
  return {width * sumBytes(), bytes, ceilDiv(blockColumns, width) * bytes};
}

Packing Schedule::packingOfSums(Index blockRows, Index blockColumns) const {
  if (tile.route != Route::Amx)
    return {blockColumns * sumBytes(), 0, blockRows * blockColumns * sumBytes()};
  const Index pitch = (roundUp(blockColumns, amxTileSize) * sumBytes()) | cacheLine;
  return {pitch, 0, roundUp(blockRows, amxTileSize) * pitch};
}

std::array<Index, 3> Schedule::scratch() const {
  const Index count = items * totalSize(std::span(itemAxes).subspan(1));
  const Index height = std::min(rows, strip());
  const auto room = [&](bool used, const Packing& packing) {
    return used ? roundUp(count * packing.bytes, cacheLine) : 0;
  };
  return {room(packA, packingOfA(height, depth)), room(packB, packingOfB(depth, columns)),
          room(bufferOut, packingOfSums(totalSize(product.sums) > depth ? rows : height, columns))};
}

Index Schedule::scratchPerThread() const {
  const auto [a, b, sums] = scratch();
  // Whole pages, or one core's prefetcher would pull in the lines that the next one writes.
  return roundUp(a + b + sums, 4096);
}

Index Schedule::tasks() const {
  return ceilDiv(itemAxes[0].size, items) * totalSize(otherBatch) *
         ceilDiv(totalSize(product.rows), rows) * ceilDiv(totalSize(product.columns), columns);
}

Index chooseDepth(const Schedule& s) {
  const Index k = std::max<Index>(totalSize(s.product.sums), 1);
  switch (s.tile.route) {
    case Route::Dot:  // Long enough to hide the sum across each vector.
      return evenBlock(k, 2048 / s.parts(), 64);
    case Route::Amx:  // A strip of A stays in the first-level cache.
      return evenBlock(k, 1024 / s.inputBytes(), s.termUnit());
    case Route::Outer:
      // As many rows of B as the prefetcher can follow, or enough to hide the update of the sums.
      return evenBlock(k, s.streamsB ? 16 : (s.pairs() ? 1024 : 512) / s.parts(), 8);
    case Route::Grouped:
    case Route::Shuffled:
      break;
  }
  return k;
}

void chooseBlocks(Schedule& s, int threads) {
  const double work = estimateCycles(s);
  s.threads = static_cast<int>(std::clamp<double>(work / cyclesPerThread, 1, threads));
  // A block of B is read again for every few rows, from the second-level cache, unless it streams.
  const Index room = s.streamsB && s.packB ? 16 << 10 : level2Bytes() / 2;
  const Index panels = room / s.packingOfB(s.depth, s.panel()).bytes;
  s.columns =
      evenBlock(totalSize(s.product.columns), std::min(panels * s.panel(), mostColumns), s.panel());
  s.rows = evenBlock(totalSize(s.product.rows), mostRows, rowUnit(s));
  chooseItems(s);
  if (s.threads > 1) balance(s, work);
  s.threads = static_cast<int>(std::min<Index>(s.threads, s.tasks()));
}

}  // namespace matlens::cpu
