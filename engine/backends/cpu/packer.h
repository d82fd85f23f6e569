#pragma once

#include "engine/backends/cpu/nest.h"
#include "engine/backends/cpu/steps.h"

namespace matlens::cpu {

struct Range {
  Index first, count;

  bool operator==(const Range&) const = default;
};

/// A block of each of a task's items, in a tensor or in scratch memory. Strides are in bytes.
struct BlockView {
  std::byte* data = nullptr;
  Index row = 0, column = 0;
  Index panel = 0;                          ///< Of B: from one tile's columns to the next.
  std::array<Index, mostItemAxes> items{};  ///< Innermost first.
};

/// Gives the blocks of one task to the tiles, where they lie or through steps that copy them.
class Packer {
 public:
  Packer(const Work& work, std::byte* scratch, StepSink sink);

  /// Starts a task with `count` steps of the first item axis.
  void moveTo(Offsets base, Index count);
  /// The loops over the task's items.
  Nest itemLoops(const BlockView& a, const BlockView& b, const BlockView& c) const;

  BlockView a(Range rows, Range terms);
  BlockView b(Range terms, Range columns);
  /// Scratch memory for sums keeps `keptRows` of each item, and `rows` starts at its row `top`.
  BlockView sums(Range rows, Range columns, Index keptRows, Index top) const;
  /// Applies alpha and the addend, and rounds buffered sums into Out.
  void finish(const BlockView& sums, Range rows, Range columns);

  void emit(const KernelStep& step) { goesOn_ = goesOn_ && sink_(step); }
  bool goesOn() const { return goesOn_; }

 private:
  /// Part of a tensor's folded axes.
  struct Side {
    std::span<const Axis> axes;
    Range range;
  };

  BlockView inPlace(const std::byte* tensor, Stride stride, Side rows, Side columns) const;
  BlockView inScratch(std::byte* data, Stride stride, const Packing& packing, Index column) const;
  template <class Visitor>
  void forEachPiece(Stride stride, Side rows, Side columns, const BlockView& scratch,
                    const Visitor& visit) const;
  void pack(Stride stride, Side rows, Side columns, const BlockView& to, const Nest& more = {},
            bool crossed = false);
  void packPanels(Range terms, Range columns, const BlockView& to, const Loop& panels);
  void zero(const BlockView& view, Index offset, Index bytes, const Nest& more);

  const Work& work_;
  const Schedule& s_;
  const Product& p_;
  StepSink sink_;
  bool goesOn_ = true;
  std::byte* packedA_;
  std::byte* packedB_;
  std::byte* buffer_;
  Axes pairedSums_;

  Offsets base_;
  std::array<Axis, mostItemAxes> items_;  ///< Innermost first.
  /// Which block of B is in scratch memory now.
  std::optional<std::tuple<Index, Index, Range, Range>> packed_;
};

}  // namespace matlens::cpu
