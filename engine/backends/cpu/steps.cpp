// Cuts each task into blocks, and covers each block with tiles.

#include "engine/backends/cpu/steps.h"

#include <algorithm>
#include <bit>
#include <cstring>

#include "engine/backends/cpu/packer.h"

namespace matlens::cpu {
namespace {

/// `count` tiles of one size, side by side.
struct Tiles {
  Index first, size, count;
};

/// Tiles of `most`, and then one of each smaller power of two that is needed.
template <class Visitor>
void coverByHalving(Index size, Index most, const Visitor& visit) {
  for (Index first = 0; first < size; most /= 2) {
    const Index count = (size - first) / most;
    if (count > 0) visit(Tiles{first, most, count});
    first += count * most;
  }
}

/// Tiles of two neighbouring sizes beat full ones and a thin one, which would wait on its own sums.
template <class Visitor>
void coverEvenly(Index size, Index most, const Visitor& visit) {
  const Index count = ceilDiv(size, most);
  const Index lower = size / count;
  const Index larger = size % count;
  if (larger > 0) visit(Tiles{0, lower + 1, larger});
  visit(Tiles{larger * (lower + 1), lower, count - larger});
}

class StepMaker {
 public:
  StepMaker(const Work& work, std::byte* scratch, const StepSink& sink)
      : work_(work), s_(work.schedule), p_(s_.product), packer_(work, scratch, sink) {}

  bool make(Index begin, Index end) {
    const Index m = totalSize(p_.rows);
    const Index n = totalSize(p_.columns);
    const Index across = ceilDiv(n, s_.columns);
    const Index down = ceilDiv(m, s_.rows);
    const Axis& cut = s_.itemAxes[0];
    const Index groups = ceilDiv(cut.size, s_.items);
    for (Index task = begin; task < end && packer_.goesOn(); ++task) {
      const Index left = task % across * s_.columns;
      const Index top = task / across % down * s_.rows;
      const Index step = task / across / down;
      const Index item = step % groups * s_.items;
      packer_.moveTo(offsetsAt(s_.otherBatch, step / groups) + cut.stride * item,
                     std::min(s_.items, cut.size - item));
      multiplyBlock({top, std::min(s_.rows, m - top)}, {left, std::min(s_.columns, n - left)});
    }
    return packer_.goesOn();
  }

 private:
  struct Block {
    BlockView a, b, c;
    Index rows, columns;
    Range terms;
  };

  void multiplyBlock(Range rows, Range columns) {
    const Index k = totalSize(p_.sums);
    const Index height =
        s_.packA || s_.bufferOut || !work_.call.epilogue.isIdentity() ? s_.strip() : rows.count;
    for (Index first = 0; first == 0 || (first < k && packer_.goesOn()); first += s_.depth) {
      const Range terms{first, std::min(s_.depth, k - first)};
      const BlockView b = packer_.b(terms, columns);
      for (Index top = 0; top < rows.count; top += height) {
        const Range strip{rows.first + top, std::min(height, rows.count - top)};
        const BlockView sums = k > s_.depth ? packer_.sums(strip, columns, rows.count, top)
                                            : packer_.sums(strip, columns, strip.count, 0);
        cover({packer_.a(strip, terms), b, sums, strip.count, columns.count, terms});
        if (first + s_.depth >= k) packer_.finish(sums, strip, columns);
      }
    }
  }

  void cover(const Block& block) {
    const Route route = s_.tile.route;
    const Index panel = s_.panel();
    const auto coverRows = [&](const Tiles& across) {
      const auto visit = [&](const Tiles& down) { emitTiles(block, down, across); };
      if (route == Route::Dot) return coverByHalving(block.rows, s_.tileRows(across.size), visit);
      coverEvenly(route == Route::Amx ? roundUp(block.rows, amxTileSize) : block.rows,
                  s_.tileRows(across.size), visit);
    };
    if (route == Route::Shuffled) return emitShuffled(block);
    if (route == Route::Dot) return coverByHalving(block.columns, panel, coverRows);
    if (route == Route::Amx) return coverRows({0, panel, ceilDiv(block.columns, panel)});
    Index first = 0;
    const auto take = [&](Index size) {
      if (size == 0 || block.columns - first < size) return;
      const Index count = (block.columns - first) / size;
      coverRows({first, size, count});
      first += count * size;
    };
    take(panel);
    if (s_.tile.widensB()) take(s_.lanes());
    take(block.columns - first);
  }

  void emitTiles(const Block& block, const Tiles& down, const Tiles& across) {
    const auto& [a, b, c, rows, columns, terms] = block;
    const bool dot = s_.tile.route == Route::Dot;
    const Index parts = s_.parts();
    const auto columnOfB = [&](Index j) {
      return j / s_.panel() * b.panel + j % s_.panel() * b.column;
    };
    KernelStep step{
        .kernel = work_.module.tile(s_.tile, down.size, across.size * parts, terms.count),
        .a = a.data + down.first * a.row,
        .b = b.data + columnOfB(across.first),
        .c = c.data + down.first * c.row + across.first * c.column,
        .accumulate = terms.first > 0,
        .narrow = !s_.bufferOut && s_.storedBytes() == 2,
        .twoParts = parts == 2 || s_.splits(),
        .conjugateA = parts == 2 && p_.conjugateA,
        .conjugateB = parts == 2 && p_.conjugateB,
        .rows = {down.size, a.row, 0, c.row},
        .columns = {across.size * parts, 0, b.column / parts},
        .terms = s_.interleavesB() ? Loop{ceilDiv(terms.count, 2), 4, b.row}
                                   : Loop{terms.count * (dot ? parts : 1), a.column, b.row}};
    Nest nest{{across.count, 0, columnOfB(across.size), across.size * c.column},
              {down.count, down.size * a.row, 0, down.size * c.row}};
    nest.add(packer_.itemLoops(a, b, c));
    if (s_.streamsB) nest.sortBy(&Loop::b);
    nest.applyTo(step);
    packer_.emit(step);
  }

  void emitShuffled(const Block& block) {
    const auto& [a, b, c, rows, columns, terms] = block;
    const Index bytes = s_.storedBytes();
    Nest outer = packer_.itemLoops(a, b, c);
    const Axis& axis = s_.itemAxes.back();
    // A last task of one item has no loop along the axis that shares vectors.
    const bool alongAxis =
        outer.begin() != outer.end() && outer.begin()->c == axis.stride.out * bytes;
    const Loop items = outer.take(alongAxis ? outer.begin() : outer.end());
    const auto emit = [&](Index first, Index size, Index count) {
      if (size == 0 || count == 0) return;
      const auto span = [&](const BlockView& view, Index item, Index height, Index width) {
        return Loop{
            ((size - 1) * item + (height - 1) * view.row + (width - 1) * view.column) / bytes + 1};
      };
      KernelStep step{
          .kernel = work_.module.tile(s_.tile, block.rows, block.columns, block.terms.count),
          .a = block.a.data + first * items.a,
          .b = block.b.data + first * items.b,
          .c = block.c.data + first * items.c,
          .extra = &work_.shuffles,
          .rows = span(block.a, items.a, block.rows, block.terms.count),
          .columns = span(block.b, items.b, block.terms.count, block.columns),
          .terms = span(block.c, items.c, block.rows, block.columns)};
      Nest nest{{count, size * items.a, size * items.b, size * items.c}};
      nest.add(outer);
      nest.applyTo(step);
      packer_.emit(step);
    };
    const Index size = s_.shuffledItems;
    emit(0, size, items.count / size);
    emit(items.count / size * size, items.count % size, 1);
  }

  const Work& work_;
  const Schedule& s_;
  const Product& p_;
  Packer packer_;
};

ShuffleTable makeShuffles(const Schedule& s) {
  const Product& p = s.product;
  const Axes outputs{{s.shuffledItems, s.itemAxes.back().stride}, p.rows[0], p.columns[0]};
  const Index bytes = s.storedBytes();
  ShuffleTable table{};
  for (Index output = 0; output < totalSize(outputs); ++output) {
    for (Index k = 0; k < p.sums[0].size; ++k) {
      const Offsets at = offsetsAt(outputs, output) + p.sums[0].stride * k;
      // The lowest byte of each index; the processors that take this route are little-endian.
      table.a[k][at.out * bytes] = static_cast<std::byte>(at.a);
      table.b[k][at.out * bytes] = static_cast<std::byte>(at.b);
    }
  }
  return table;
}

}  // namespace

Work::Work(const KernelModule& kernels, const KernelCall& operands, Schedule chosen)
    : module(kernels), call(operands), schedule(std::move(chosen)) {
  if (schedule.swapped) std::swap(call.a, call.b);
  if (schedule.tile.route == Route::Shuffled) shuffles = makeShuffles(schedule);
}

bool makeSteps(const Work& work, Index begin, Index end, std::byte* scratch, const StepSink& sink) {
  return StepMaker(work, scratch, sink).make(begin, end);
}

}  // namespace matlens::cpu
