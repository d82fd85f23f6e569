#include "engine/backends/cpu/packer.h"

#include <algorithm>

namespace matlens::cpu {
namespace {

Conversion rawCopy(Index bytes) {
  return bytes == 2 ? Conversion::Raw2 : bytes == 4 ? Conversion::Raw4 : Conversion::Raw8;
}

/// A stretch of a range of folded axes that two strides serve: some whole runs, or part of one.
struct Runs {
  Index position;
  Offsets at;
  Axis inner, outer;
};

template <class Visitor>
void forEachRuns(std::span<const Axis> axes, Range range, const Visitor& visit) {
  const Axis& run = axes.back();
  const Axis next = axes.size() > 1 ? axes[axes.size() - 2] : Axis();
  for (Index done = 0; done < range.count;) {
    const Index index = range.first + done;
    const Index left = range.count - done;
    const Index length = std::min(run.size - index % run.size, left);
    const Index count =
        length < run.size ? 1 : std::min(left / length, next.size - index / length % next.size);
    visit(Runs{done, offsetsAt(axes, index), {length, run.stride}, {count, next.stride}});
    done += length * count;
  }
}

}  // namespace

Packer::Packer(const Work& work, std::byte* scratch, StepSink sink)
    : work_(work),
      s_(work.schedule),
      p_(s_.product),
      sink_(std::move(sink)),
      packedA_(scratch),
      packedB_(packedA_ + s_.scratch()[0]),
      buffer_(packedB_ + s_.scratch()[1]),
      pairedSums_(p_.sums) {
  pairedSums_.back() = {p_.sums.back().size / 2, p_.sums.back().stride * 2};
  std::ranges::reverse_copy(s_.itemAxes, items_.begin());
}

void Packer::moveTo(Offsets base, Index count) {
  base_ = base;
  items_[s_.itemAxes.size() - 1].size = count;
}

Nest Packer::itemLoops(const BlockView& a, const BlockView& b, const BlockView& c) const {
  Nest nest;
  for (size_t i = 0; i < mostItemAxes; ++i)
    nest.add({items_[i].size, a.items[i], b.items[i], c.items[i]});
  return nest;
}

BlockView Packer::inPlace(const std::byte* tensor, Stride stride, Side rows, Side columns) const {
  const Offsets at =
      base_ + offsetsAt(rows.axes, rows.range.first) + offsetsAt(columns.axes, columns.range.first);
  const Index bytes = s_.storedBytes();
  const Index column = columns.axes.back().stride.*stride * bytes;
  // Views of A and B are only read.
  BlockView view{const_cast<std::byte*>(tensor) + at.*stride * bytes,
                 rows.axes.back().stride.*stride * bytes, column, s_.panel() * column};
  for (size_t i = 0; i < mostItemAxes; ++i) view.items[i] = items_[i].stride.*stride * bytes;
  return view;
}

/// Items that share a block of the tensor share its copy.
BlockView Packer::inScratch(std::byte* data, Stride stride, const Packing& packing,
                            Index column) const {
  BlockView view{data, packing.pitch, column, packing.panel};
  Index bytes = packing.bytes;
  for (size_t i = 0; i < mostItemAxes; ++i) {
    if (items_[i].stride.*stride == 0) continue;
    view.items[i] = bytes;
    bytes *= items_[i].size;
  }
  return view;
}

/// Cuts a block into pieces that plain loops serve, and calls `visit(offset, place, nest)` with the
/// bytes into the tensor, the place in `scratch`, and loops whose `a` and `c` move through the two.
template <class Visitor>
void Packer::forEachPiece(Stride stride, Side rows, Side columns, const BlockView& scratch,
                          const Visitor& visit) const {
  const Index bytes = s_.storedBytes();
  forEachRuns(rows.axes, rows.range, [&](const Runs& down) {
    forEachRuns(columns.axes, columns.range, [&](const Runs& across) {
      Nest nest;
      const auto add = [&](const Axis& axis, Index step) {
        if (step != 0) nest.add({axis.size, axis.stride.*stride * bytes, 0, step});
      };
      add(across.inner, scratch.column);
      add(across.outer, scratch.column * across.inner.size);
      add(down.inner, scratch.row);
      add(down.outer, scratch.row * down.inner.size);
      for (size_t i = 0; i < mostItemAxes; ++i) add(items_[i], scratch.items[i]);
      visit((base_ + down.at + across.at).*stride * bytes,
            scratch.data + down.position * scratch.row + across.position * scratch.column, nest);
    });
  });
}

void Packer::pack(Stride stride, Side rows, Side columns, const BlockView& to, const Nest& more,
                  bool crossed) {
  const Conversion conversion = s_.splits()
                                    ? (crossed ? Conversion::SplitCrossed : Conversion::Split)
                                : s_.inputBytes() == s_.storedBytes() ? rawCopy(s_.storedBytes())
                                : s_.type == DType::F16               ? Conversion::FromF16
                                                                      : Conversion::FromBf16;
  const std::byte* tensor = stride == &Offsets::a ? work_.call.a : work_.call.b;
  forEachPiece(stride, rows, columns, to, [&](Index offset, std::byte* place, Nest nest) {
    nest.add(more);
    if (s_.type == DType::C128) nest.add({2, 8, 0, 8});
    emit(copyStep(work_.module, conversion, tensor + offset, place, nest, &Loop::a));
  });
}

void Packer::zero(const BlockView& view, Index offset, Index bytes, const Nest& more) {
  static constexpr std::array<std::byte, 256> zeros{};  // A row of a panel.
  if (bytes == 0) return;
  Nest nest{{bytes / 2, 2, 0, 2}};
  nest.add(more);
  for (const Loop& loop : itemLoops({}, {}, view)) {
    if (loop.c != 0) nest.add(loop);
  }
  emit(copyStep(work_.module, Conversion::Raw2, zeros.data(), view.data + offset, nest, &Loop::c));
}

BlockView Packer::a(Range rows, Range terms) {
  if (!s_.packA) return inPlace(work_.call.a, &Offsets::a, {p_.rows, rows}, {p_.sums, terms});
  const Index bytes = s_.inputBytes();
  const BlockView view =
      inScratch(packedA_, &Offsets::a, s_.packingOfA(rows.count, terms.count), bytes);
  pack(&Offsets::a, {p_.rows, rows}, {p_.sums, terms}, view);
  zero(view, terms.count * bytes, (roundUp(terms.count, s_.termUnit()) - terms.count) * bytes,
       {{rows.count, 0, 0, view.row}});
  return view;
}

/// Packs the first panel of `to`, and repeats that along `panels`.
void Packer::packPanels(Range terms, Range columns, const BlockView& to, const Loop& panels) {
  const Side across{p_.columns, columns};
  const Index perRow = s_.interleavesB() ? 2 : 1;
  const Index fullRows = terms.count / perRow;
  const Index allRows = roundUp(terms.count, s_.termUnit()) / perRow;
  const auto from = [&](Index row) {
    BlockView rest = to;
    rest.data += row * to.row;
    return rest;
  };
  // Split numbers take a second pass, with their halves crossed, for the other two products.
  for (Index pass = 0; pass < (s_.splits() ? 2 : 1); ++pass) {
    const BlockView plane = from(pass * allRows);
    if (fullRows < allRows)
      zero(plane, fullRows * to.row, to.row,
           {{allRows - fullRows, 0, 0, to.row}, {panels.count, 0, 0, panels.c}});
    if (perRow == 1) pack(&Offsets::b, {p_.sums, terms}, across, plane, {panels}, pass == 1);
  }
  if (perRow == 1) return;
  pack(&Offsets::b, {pairedSums_, {terms.first / 2, fullRows}}, across, to,
       {panels, {2, p_.sums.back().stride.b * 2, 0, 2}});
  pack(&Offsets::b, {p_.sums, {terms.first + 2 * fullRows, terms.count % 2}}, across,
       from(fullRows), {panels});
}

BlockView Packer::b(Range terms, Range columns) {
  if (!s_.packB) return inPlace(work_.call.b, &Offsets::b, {p_.sums, terms}, {p_.columns, columns});
  const bool dot = s_.tile.route == Route::Dot;
  BlockView view = inScratch(packedB_, &Offsets::b, s_.packingOfB(terms.count, columns.count),
                             dot ? s_.inputBytes() : s_.sumBytes());
  if (dot) std::swap(view.row, view.column);
  const std::tuple block{base_.b, items_[s_.itemAxes.size() - 1].size, terms, columns};
  if (std::exchange(packed_, block) == block || terms.count == 0) return view;

  if (dot) {
    pack(&Offsets::b, {p_.sums, terms}, {p_.columns, columns}, view);
    if (s_.parts() == 1) return view;
    KernelStep step{.kernel = work_.module.expandComplex(s_.tile.input),
                    .c = view.data,
                    .conjugateA = p_.conjugateA,
                    .conjugateB = p_.conjugateB,
                    .columns = {.c = view.column / 2},
                    .terms = {terms.count}};
    Nest nest{{columns.count, 0, 0, view.column}};
    for (const Loop& loop : itemLoops({}, {}, view)) {
      if (loop.c != 0) nest.add(loop);
    }
    nest.applyTo(step);
    emit(step);
    return view;
  }
  const Index width = s_.panel();
  for (Index left = 0; left < columns.count;) {
    // Panels that one stride serves are packed together, so that B is read along its rows.
    const Index panels =
        p_.columns.size() == 1 ? std::max<Index>((columns.count - left) / width, 1) : 1;
    BlockView to = view;
    to.data += left / width * view.panel;
    packPanels(terms, {columns.first + left, std::min(width, columns.count - left)}, to,
               {panels, width * p_.columns[0].stride.b * s_.storedBytes(), 0, view.panel});
    left += panels * width;
  }
  return view;
}

BlockView Packer::sums(Range rows, Range columns, Index keptRows, Index top) const {
  if (!s_.bufferOut)
    return inPlace(work_.call.out, &Offsets::out, {p_.rows, rows}, {p_.columns, columns});
  BlockView view =
      inScratch(buffer_, &Offsets::out, s_.packingOfSums(keptRows, columns.count), s_.sumBytes());
  view.data += top * view.row;
  return view;
}

void Packer::finish(const BlockView& sums, Range rows, Range columns) {
  const KernelCall& call = work_.call;
  const Side down{p_.rows, rows};
  const Side across{p_.columns, columns};
  // These kernels take one contiguous row of sums at a time.
  const auto emitForRows = [&](Kernel kernel, const void* extra) {
    forEachPiece(&Offsets::addend, down, across, sums,
                 [&](Index offset, std::byte* place, Nest nest) {
                   const bool reads = call.addend != nullptr;
                   KernelStep step{.kernel = kernel,
                                   .a = reads ? call.addend + offset : nullptr,
                                   .c = place,
                                   .extra = extra};
                   for (Loop& loop : nest) loop.a = reads ? loop.a : 0;
                   nest.merge();
                   step.columns = nest.take(std::ranges::find(nest, s_.sumBytes(), &Loop::c));
                   nest.applyTo(step);
                   emit(step);
                 });
  };
  if (s_.splits()) emitForRows(work_.module.findNan, &work_.metNan);
  if (!call.epilogue.isIdentity()) emitForRows(work_.module.scale(s_.type), &work_.call.epilogue);
  if (!s_.bufferOut) return;

  const Conversion conversion = s_.type == DType::F16    ? Conversion::ToF16
                                : s_.type == DType::BF16 ? Conversion::ToBf16
                                                         : rawCopy(s_.storedBytes());
  forEachPiece(&Offsets::out, down, across, sums, [&](Index offset, std::byte* place, Nest nest) {
    for (Loop& loop : nest) std::swap(loop.a, loop.c);
    if (s_.type == DType::C128) nest.add({2, 8, 0, 8});
    emit(copyStep(work_.module, conversion, place, call.out + offset, nest, &Loop::c));
  });
}

}  // namespace matlens::cpu
