#include "engine/backends/cpu/schedule.h"

#include <algorithm>
#include <cmath>

namespace matlens::cpu {
namespace {

constexpr Index level1Bytes = 24 << 10;   // What stays in a 32 kB first-level cache.
constexpr Index level2Bytes = 256 << 10;  // Half of a small second-level cache, for packed B.
constexpr Index outerDepth = 256;         // A tile's rows of A then stay in the first level.
constexpr Index streamedDepth = 16;       // Rows of unpacked B that the prefetcher can follow.
constexpr Index dotDepth = 2048;          // Long enough to hide the sum across each vector.
constexpr Index mostRows = 1056;          // Packing B again costs under 1 % of this many rows.
constexpr Index mostColumns = 2048;
constexpr double cyclesPerThread = 6000;  // Waking a thread costs about half of this.

using Stride = Index Offsets::*;

bool isContiguous(const Axes& axes, Stride stride) {
  return axes.back().stride.*stride == 1 || axes.back().size == 1;
}

/// The size of the fewest equal blocks of at most `most`, as a multiple of `unit`.
Index evenBlock(Index size, Index most, Index unit) {
  return std::min(size, roundUp(ceilDiv(size, ceilDiv(size, std::max(most, unit))), unit));
}

/// Costs one route for one orientation of the product, and sizes its blocks.
class Option {
 public:
  Option(const Product& product, bool swapped, Route route, DType type, Geometry geometry)
      : parts_(traits(type).parts),
        bytes_(traits(traits(type).accumulator).bytes),
        lanes_(geometry.vectorBytes / bytes_),
        panel_(route == Route::Outer ? geometry.tileVectors * lanes_ : 1),
        m_(totalSize(product.rows)),
        n_(totalSize(product.columns)),
        k_(std::max<Index>(totalSize(product.sums), 1)),
        s_{.product = product, .swapped = swapped, .route = route} {
    chooseCopies(traits(type).accumulator == type);
  }

  /// Rough cycles for one batch step.
  double cycles() const {
    const auto& [batch, rows, columns, sums, conjugateA, conjugateB] = s_.product;
    const auto [m, n, k] =
        std::array{static_cast<double>(m_), static_cast<double>(n_), static_cast<double>(k_)};
    const auto parts = static_cast<double>(parts_);
    const bool outer = s_.route == Route::Outer;
    // Two vector multiply-adds a cycle; a dot product also loads more and sums across its vector.
    double total = outer ? m * static_cast<double>(ceilDiv(n_, lanes_)) * (k * parts / 2 + 1)
                         : m * n * parts * (static_cast<double>(ceilDiv(k_, lanes_)) * 0.7 + 3);
    if (s_.packA) total += m * k * copyCycles(rows, sums, &Offsets::a);
    if (s_.packB)
      total +=
          n * k * parts *
          (outer ? copyCycles(sums, columns, &Offsets::b) : copyCycles(columns, sums, &Offsets::b));
    if (s_.bufferOut) total += m * n * copyCycles(rows, columns, &Offsets::out);
    return total;
  }

  Schedule finish(int threads) {
    const double work = cycles() * static_cast<double>(totalSize(s_.product.batch));
    s_.threads = static_cast<int>(std::clamp<double>(work / cyclesPerThread, 1, threads));
    chooseBlocks();
    chooseItems();
    balance();
    const Index strip = std::min(s_.rows, stripRows);
    s_.packedA = s_.packA ? strip * s_.depth : 0;
    s_.packedB =
        s_.packB ? roundUp(s_.columns, std::min(panel_, roundUp(n_, lanes_))) * s_.depth * parts_
                 : 0;
    s_.buffered = s_.bufferOut ? (k_ > s_.depth ? s_.rows : strip) * s_.columns : 0;
    return s_;
  }

 private:
  void chooseCopies(bool native) {
    const auto& [batch, rows, columns, sums, conjugateA, conjugateB] = s_.product;
    const bool plainSums = native && sums.size() == 1;
    const bool alongA = isContiguous(sums, &Offsets::a);
    const bool plainA = plainSums && rows.size() == 1;
    const bool plainB = plainSums && columns.size() == 1 && parts_ == 1;
    const bool plainOut = native && rows.size() == 1 && columns.size() == 1;
    s_.bufferOut = !plainOut || !isContiguous(columns, &Offsets::out);
    if (s_.route == Route::Dot) {
      s_.packA = !(plainA && alongA);
      s_.packB = !(plainB && isContiguous(sums, &Offsets::b));
      return;
    }
    // Rows that lie far apart evict each other, which matters only if they are read again.
    const auto isCompact = [&](Index stride) { return stride <= level1Bytes / bytes_ / k_; };
    s_.packA = !(plainA && (alongA || (parts_ == 1 && isCompact(sums.back().stride.a))));
    s_.packB = !(plainB && isContiguous(columns, &Offsets::b) &&
                 (m_ <= 2 * tileRows || isCompact(sums.back().stride.b)));
  }

  /// Per element, for a copy in which `inner` becomes contiguous.
  double copyCycles(const Axes& outer, const Axes& inner, Stride stride) const {
    const Index run = inner.back().size;
    if (isContiguous(inner, stride))
      return 1.5 / static_cast<double>(std::clamp<Index>(run, 1, lanes_));
    const bool inVectors =
        isContiguous(outer, stride) && std::min(run, outer.back().size) >= lanes_;
    return inVectors && parts_ == 1 ? 0.5 : 1.5;
  }

  void chooseBlocks() {
    const bool streamsB = m_ <= 2 * tileRows && isContiguous(s_.product.columns, &Offsets::b) &&
                          n_ * bytes_ > 512 && n_ * k_ > level1Bytes / bytes_;
    const Index depth = s_.route == Route::Dot ? dotDepth : streamsB ? streamedDepth : outerDepth;
    s_.depth = evenBlock(k_, depth / parts_, s_.route == Route::Dot ? 64 : 8);
    s_.columns =
        evenBlock(n_, std::min(level2Bytes / (s_.depth * parts_ * bytes_), mostColumns), panel_);
    s_.rows = evenBlock(m_, mostRows, rowUnit);
  }

  /// Small matrices go through the kernels many at a time, along the longest batch axis.
  void chooseItems() {
    s_.otherBatch = s_.product.batch;
    if (s_.otherBatch.empty()) return;
    const Index fitting =
        level1Bytes / bytes_ /
        (s_.rows * s_.depth + s_.depth * s_.columns * parts_ + s_.rows * s_.columns);
    const auto axis = s_.otherBatch.back().size >= fitting
                          ? s_.otherBatch.end() - 1
                          : std::ranges::max_element(s_.otherBatch, {}, &Axis::size);
    s_.itemAxis = *axis;
    s_.items = evenBlock(axis->size, fitting, 1);
    s_.otherBatch.erase(axis);
  }

  /// Cuts blocks smaller until the threads have about equal shares.
  void balance() {
    const auto finer = [](Index size, Index block, Index unit) {
      return std::min(roundUp(ceilDiv(size, ceilDiv(size, block) + 1), unit), block - 1) / unit *
             unit;
    };
    while (s_.tasks() % s_.threads != 0 && s_.tasks() < 8 * Index{s_.threads}) {
      const bool rowsFirst = s_.rows > s_.columns * (s_.packB ? 2 : 1) || s_.columns < 2 * panel_;
      if (s_.items > 1) {
        s_.items = finer(s_.itemAxis.size, s_.items, 1);
      } else if (rowsFirst && s_.rows > rowUnit) {
        s_.rows = finer(m_, s_.rows, rowUnit);
      } else if (s_.columns > panel_ && s_.route == Route::Outer) {
        s_.columns = finer(n_, s_.columns, panel_);
      } else {
        break;
      }
    }
    s_.threads = static_cast<int>(std::min<Index>(s_.threads, s_.tasks()));
  }

  static constexpr Index rowUnit = 12;  // Whole tiles on both routes.

  Index parts_, bytes_, lanes_, panel_;
  Index m_, n_, k_;
  Schedule s_;
};

}  // namespace

Index Schedule::tasks() const {
  return ceilDiv(itemAxis.size, items) * totalSize(otherBatch) *
         ceilDiv(totalSize(product.rows), rows) * ceilDiv(totalSize(product.columns), columns);
}

Schedule makeSchedule(const Product& product, DType type, Geometry geometry, int threads) {
  const Product folded = fold(product);
  std::vector<Option> options;
  for (const bool swapped : {false, true}) {
    const Product oriented = swapped ? swapOperands(folded) : folded;
    options.emplace_back(oriented, swapped, Route::Outer, type, geometry);
    // With more columns than this, transposing B for the other route always pays.
    if (totalSize(oriented.columns) <= 8)
      options.emplace_back(oriented, swapped, Route::Dot, type, geometry);
  }
  return std::ranges::min_element(options, {}, &Option::cycles)->finish(threads);
}

}  // namespace matlens::cpu
