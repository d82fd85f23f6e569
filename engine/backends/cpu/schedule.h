#pragma once

#include <optional>

#include "engine/backends/cpu/cpu_module.h"
#include "engine/operations/product/product.h"

namespace matlens::cpu {

using Stride = Index Offsets::*;

/// The one stride that serves all these axes in a tensor, if there is one.
std::optional<Index> plainStride(const Axes& axes, Stride stride);

/// A block in scratch memory, in bytes.
struct Packing {
  Index pitch = 0;  ///< From row to row.
  Index panel = 0;  ///< From one tile's columns of B to the next.
  Index bytes = 0;
};

inline constexpr size_t mostItemAxes = 3;

/// Every decision of the tuned back end, made once from shapes and strides alone.
struct Schedule {
  Product product;  ///< Folded as far as pays, and swapped if `swapped`.
  bool swapped = false;
  DType type = DType::F32;
  InstructionSet isa;
  TileKind tile;
  Index shuffledItems = 1;  ///< That share the vectors of the shuffled route.

  // Each tensor is used where it lies, unless its type or layout needs a copy in scratch memory.
  bool packA = false;
  bool packB = false;
  bool bufferOut = false;
  /// B is large and read once, so the order of the reads decides the speed.
  bool streamsB = false;

  /// One task is this many steps of the first item axis, with all of the other item axes, and this
  /// many rows and columns. It takes `depth` terms at a time.
  Index items = 1, rows = 1, columns = 1, depth = 1;
  Axes itemAxes;
  Axes otherBatch;
  int threads = 1;

  Index parts() const { return traits(type).parts; }
  Index storedBytes() const { return traits(type).bytes; }
  Index sumBytes() const { return traits(traits(type).accumulator).bytes; }
  /// The sums in a vector.
  Index lanes() const { return isa.vectorBytes / sumBytes(); }
  bool pairs() const { return tile.input == TileInput::Bf16Pairs; }
  /// Each float16 is multiplied as a pair of bfloat16.
  bool splits() const { return pairs() && type == DType::F16; }
  /// Packed B holds two terms of a column side by side.
  bool interleavesB() const { return pairs() && !splits() && tile.route != Route::Dot; }
  /// Of an element of packed A or B.
  Index inputBytes() const { return pairs() && !splits() ? 2 : sumBytes(); }
  /// Packed sums are padded with zeros to a multiple of this.
  Index termUnit() const;
  /// The columns of a whole tile.
  Index panel() const;
  /// The rows of the tallest tile with so many columns.
  Index tileRows(Index tileColumns) const;
  /// The rows of A that are packed, or of Out that are finished, at a time.
  Index strip() const { return tile.route == Route::Amx ? amxTileSize : 48; }

  Packing packingOfA(Index blockRows, Index terms) const;
  Packing packingOfB(Index terms, Index blockColumns) const;
  Packing packingOfSums(Index blockRows, Index blockColumns) const;
  /// One thread's bytes for A, B and the sums, each a multiple of 64.
  std::array<Index, 3> scratch() const;
  Index scratchPerThread() const;
  Index tasks() const;
};

struct Request {
  Product product;  ///< Not empty.
  DType type;
  bool scales;  ///< By alpha, or adds an addend.
  InstructionSet isa;
  int threads;
};

/// The way to compute a product that the cost model expects to be fastest, or a later one in its
/// ranking while there are any. The order of summation does not depend on the threads.
std::optional<Schedule> makeSchedule(const Request& request, size_t rank = 0);

/// A rough count of the cycles that one core would take.
double estimateCycles(const Schedule& schedule);

/// The terms that a task should take at a time.
Index chooseDepth(const Schedule& schedule);
/// Sizes the tasks for the caches, and shares them among at most `threads`.
void chooseBlocks(Schedule& schedule, int threads);

}  // namespace matlens::cpu
