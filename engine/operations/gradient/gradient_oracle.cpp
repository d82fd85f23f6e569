#include "engine/operations/gradient/gradient_oracle.h"

#include <algorithm>

namespace matlens {

GradientOracle::GradientOracle(const Matmul& forward, Role role, const Operands& values,
                               const Tensor& outGradient) {
  const ProductIndices g(forward);
  const bool ofA = role == Role::A;
  const StoredMatrices& own = ofA ? g.a : g.b;
  const auto padded = [&](Shape batch) {
    batch.insert(batch.begin(), g.batch.size() - batch.size(), 1);
    return batch;
  };
  kept_ = padded(own.batch);
  for (size_t axis = 0; axis < kept_.size(); ++axis)
    summed_.push_back(kept_[axis] == 1 ? g.batch[axis] : 1);
  slices_ = ofA ? g.heads : g.kvHeads;
  sharers_ = g.heads / slices_;
  run_ = ofA ? g.columns : g.rows;
  slicesAreRows_ = slices_ > 1 && (!ofA && g.cutsRows) != own.transposed;

  // d op(A) = dOut·op(B)ᴴ sums over the columns of Out, and d op(B) = op(A)ᴴ·dOut over its rows.
  const Index width = g.heads * g.columns;
  if (ofA) {
    const Index sliceOfB = g.cutsRows ? g.depth * g.b.rowStep() : g.columns * g.b.columnStep();
    left_ = {true, g.batch, g.rows * width, g.rows, width, 1, g.columns, 1};
    right_ = {false,    padded(g.b.batch),  g.b.rows * g.b.columns,
              g.depth,  g.b.rowStep(),      g.b.columnStep(),
              sliceOfB, g.heads / g.kvHeads};
  } else {
    left_ = {false,
             padded(g.a.batch),
             g.a.rows * g.a.columns,
             g.depth,
             g.a.columnStep(),
             g.a.rowStep(),
             g.depth * g.a.columnStep(),
             1};
    right_ = {true, g.batch, g.rows * width, g.columns, 1, width, g.columns, 1};
  }
  if (own.transposed) std::swap(left_, right_);

  dtype = forward.dtype;
  depth = elementCount(summed_) * sharers_ * run_;
  const bool adjoint = isComplex(dtype) && (ofA ? forward.a : forward.b).conjugate;
  const bool conjugatesOther =
      isComplex(dtype) && (ofA ? forward.b : forward.a).conjugate == adjoint;
  const auto describe = [&](const Lines& lines, bool transpose) {
    Shape shape = keptBatch(lines);
    shape.erase(shape.begin(), shape.end() - std::ssize(own.batch));
    if (slicesAreRows_) shape.push_back(slices_);
    shape.insert(shape.end(), {lines.count, slicesAreRows_ ? depth : slices_ * depth});
    return Matmul::Factor{shape, transpose, lines.isOut ? adjoint : conjugatesOther};
  };
  epilogue.alpha = adjoint ? forward.epilogue.alpha : std::conj(forward.epilogue.alpha);
  const Index heads = slicesAreRows_ ? 1 : slices_;
  plain_ = {
      describe(left_, false), describe(right_, true), heads, heads, Split::Rows, epilogue, dtype};
  const ProductIndices indices(plain_);
  grid = static_cast<const OutputGrid&>(indices);
  const Tensor& other = ofA ? values.b : values.a;
  operands = {left_.isOut ? outGradient : other, right_.isOut ? outGradient : other, {}};
}

/// The operand's batch, without the axes along which these lines are shared.
Shape GradientOracle::keptBatch(const Lines& lines) const {
  Shape batch = kept_;
  for (size_t axis = 0; axis < batch.size(); ++axis) {
    if (lines.batch[axis] == 1) batch[axis] = 1;
  }
  return batch;
}

/// `item` counts in the lines' own batch.
Index GradientOracle::startOf(const Lines& lines, Index item, Index slice, Index line) const {
  return item * lines.itemSize + slice * sharers_ / lines.headsPerSlice * lines.sliceStride +
         line * lines.lineStride;
}

Index GradientOracle::offsetOf(const Lines& lines, Index term) const {
  const Index part = term / run_;
  return broadcastIndex(part / sharers_, summed_, lines.batch) * lines.itemSize +
         part % sharers_ * lines.sliceStride + term % run_ * lines.termStride;
}

void GradientOracle::readLines(Role side, const Tile& tile, TermRange terms, double* parts) const {
  const bool left = side == Role::A;
  const Lines& lines = left ? left_ : right_;
  const Index count = left ? tile.rows : tile.columns;
  const Index item =
      broadcastIndex(slicesAreRows_ ? tile.item / slices_ : tile.item, kept_, lines.batch);
  const Index start = startOf(lines, item, slicesAreRows_ ? tile.item % slices_ : tile.head,
                              left ? tile.row : tile.column);
  const Index each = this->parts();
  std::vector<double> run(terms.count * each);
  for (Index k = 0, length = 0; k < terms.count; k += length) {
    // As many terms as lie in the same item and head.
    const Index term = terms.first + k * terms.step;
    length = std::min(
        terms.count - k,
        (terms.step > 0 ? run_ - 1 - term % run_ : term % run_) / std::abs(terms.step) + 1);
    const Index first = start + offsetOf(lines, term);
    for (Index line = 0; line < count; ++line) {
      read(left ? operands.a : operands.b, (left ? plain_.a : plain_.b).conjugate,
           first + line * lines.lineStride, terms.step * lines.termStride, length,
           left ? parts + (line * terms.count + k) * each : run.data());
      for (Index i = 0; i < length && !left; ++i)
        std::copy_n(&run[i * each], each, parts + ((k + i) * count + line) * each);
    }
  }
}

void GradientOracle::readLeft(const Tile& tile, TermRange terms, double* parts) const {
  readLines(Role::A, tile, terms, parts);
}

void GradientOracle::readRight(const Tile& tile, TermRange terms, double* parts) const {
  readLines(Role::B, tile, terms, parts);
}

Value GradientOracle::storedValue(Role role, Index index) const {
  const Lines& lines = role == Role::A ? left_ : right_;
  const Index sum = index / depth;
  const Index line = (slicesAreRows_ ? sum : sum / slices_) % lines.count;
  const Index slice = (slicesAreRows_ ? sum / lines.count : sum) % slices_;
  const Index item = broadcastIndex(sum / slices_ / lines.count, keptBatch(lines), lines.batch);
  return Oracle::storedValue(role,
                             startOf(lines, item, slice, line) + offsetOf(lines, index % depth));
}

}  // namespace matlens
