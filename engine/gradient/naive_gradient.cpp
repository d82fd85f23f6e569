#include "engine/gradient/naive_gradient.h"

#include <algorithm>
#include <cstring>

namespace matlens {
namespace {

/// An operand's last two axes after its transpose, and its batch padded with ones.
struct Matrices {
  Matrices(const Operand& operand, Role role, Index batchRank) : batch(operand.shape) {
    if (operand.rank() == 1) batch.insert(role == Role::A ? batch.begin() : batch.end(), 1);
    rows = batch[batch.size() - 2];
    columns = rowStride = batch.back();
    batch.resize(batch.size() - 2);
    batch.insert(batch.begin(), batchRank - std::ssize(batch), 1);
    transposed = operand.transpose && operand.rank() > 1;
    if (!transposed) return;
    std::swap(rows, columns);
    std::swap(rowStride, columnStride);
  }

  Shape batch;
  Index rows = 0, columns = 0, rowStride = 0, columnStride = 1;
  bool transposed = false;
};

/// Reads `index` as a position in `sizes`, and gives the item of `own` that broadcasts to it.
Index itemOf(Index index, const Shape& sizes, const Shape& own) {
  Index item = 0;
  Index weight = 1;
  for (size_t axis = sizes.size(); axis-- > 0 && index > 0;) {
    if (own[axis] != 1) item += index % sizes[axis] * weight;
    index /= sizes[axis];
    weight *= own[axis];
  }
  return item;
}

void copyElements(const Tensor& from, Index first, Index stride, Index count, std::byte* to) {
  const Index bytes = traits(from.dtype()).bytes;
  const Index run = stride == 1 ? count : 1;
  for (Index i = 0; i < count; i += run)
    std::memcpy(to + i * bytes, from.data() + (first + i * stride) * bytes, run * bytes);
}

}  // namespace

NaiveGradient::NaiveGradient(const Problem& problem, Role role) : role_(role) {
  const Problem forward = asNumpy(problem);
  const bool ofA = role == Role::A;
  const Index batchRank = std::max({forward.a.rank(), forward.b.rank(), Index{2}}) - 2;
  const Matrices a(forward.a, Role::A, batchRank);
  const Matrices b(forward.b, Role::B, batchRank);
  const Matrices& own = ofA ? a : b;
  Shape batch;
  for (Index axis = 0; axis < batchRank; ++axis) {
    batch.push_back(a.batch[axis] == 1 ? b.batch[axis] : a.batch[axis]);
    summed_.push_back(own.batch[axis] == 1 ? batch.back() : 1);
  }
  kept_ = own.batch;
  ownBatchRank_ = std::max<Index>(forward.operand(role).rank() - 2, 0);

  const Index heads = forward.heads;
  const Index kvHeads = forward.kvHeads.value_or(heads);
  const Index depth = a.columns / heads;
  const bool cutsRows = forward.split ? forward.split == Split::Rows : b.rows == kvHeads * depth;
  const Index width = cutsRows ? b.columns : b.columns / kvHeads;
  slices_ = ofA ? heads : kvHeads;
  sharers_ = heads / slices_;
  terms_ = ofA ? width : a.rows;
  slicesAreRows_ = slices_ > 1 && (!ofA && cutsRows) != own.transposed;

  const Index outWidth = heads * width;
  const Index sliceOfB = cutsRows ? depth * b.rowStride : width * b.columnStride;
  // d op(A) = dOut·op(B)ᴴ sums over the columns of Out, and d op(B) = op(A)ᴴ·dOut over its rows.
  if (ofA) {
    left_ = {true, batch, a.rows * outWidth, a.rows, outWidth, 1, width, 1};
    right_ = {false,       b.batch,        b.rows * b.columns, depth,
              b.rowStride, b.columnStride, sliceOfB,           heads / kvHeads};
  } else {
    left_ = {false,          a.batch,     a.rows * a.columns,     depth,
             a.columnStride, a.rowStride, depth * a.columnStride, 1};
    right_ = {true, batch, a.rows * outWidth, width, 1, outWidth, width, 1};
  }
  if (own.transposed) std::swap(left_, right_);

  const bool complex = isComplex(forward.dtype);
  const bool adjoint = complex && forward.operand(role).conjugate;
  const bool conjugatesOther = complex && (ofA ? forward.b : forward.a).conjugate == adjoint;
  plain_ = {.a = describe(left_),
            .b = describe(right_),
            .heads = slicesAreRows_ ? 1 : slices_,
            .split = Split::Rows,
            .alpha = adjoint ? forward.alpha : std::conj(forward.alpha),
            .dtype = forward.dtype,
            .fill = forward.fill,
            .intended = forward.intended};
  plain_.a.conjugate = left_.isOut ? adjoint : conjugatesOther;
  plain_.b.conjugate = right_.isOut ? adjoint : conjugatesOther;
  plain_.b.transpose = true;
}

/// What is shared by the operand's items is copied once.
Shape NaiveGradient::batchOf(const Factor& factor) const {
  Shape batch = kept_;
  for (size_t axis = 0; axis < batch.size(); ++axis) {
    if (factor.ownBatch[axis] == 1) batch[axis] = 1;
  }
  return batch;
}

Operand NaiveGradient::describe(const Factor& factor) const {
  Shape shape = batchOf(factor);
  shape.erase(shape.begin(), shape.end() - ownBatchRank_);
  const Index sum = elementCount(summed_) * sharers_ * terms_;
  if (slicesAreRows_) shape.push_back(slices_);
  shape.insert(shape.end(), {factor.lines, slicesAreRows_ ? sum : slices_ * sum});
  return {.shape = shape};
}

Result<Tensor> NaiveGradient::gather(const Factor& factor, const Tensor& source, int threads,
                                     Progress& progress) const {
  MATLENS_TRY(Tensor copy, Tensor::allocate(source.dtype(), describe(factor).shape));
  if (copy.size() == 0) return copy;
  const Shape batch = batchOf(factor);
  const Index parts = elementCount(summed_) * sharers_;
  const Index bytes = terms_ * traits(source.dtype()).bytes;
  const auto copyRuns = [&](Index begin, Index end) {
    for (Index run = begin; run < end; ++run) {
      const Index part = run % parts;
      const Index sum = run / parts;
      const Index line = (slicesAreRows_ ? sum : sum / slices_) % factor.lines;
      const Index slice = (slicesAreRows_ ? sum / factor.lines : sum) % slices_;
      const Index head = slice * sharers_ + part % sharers_;
      const Index item = itemOf(sum / slices_ / factor.lines, batch, factor.ownBatch) +
                         itemOf(part / sharers_, summed_, factor.ownBatch);
      copyElements(source,
                   item * factor.itemSize + head / factor.headsPerSlice * factor.sliceStride +
                       line * factor.lineStride,
                   factor.termStride, terms_, copy.data() + run * bytes);
    }
  };
  MATLENS_CHECK(
      forEachRange(copy.size() / terms_, 1 + (1 << 16) / terms_, threads, progress, copyRuns));
  return copy;
}

Result<Operands> NaiveGradient::gather(const Operands& forward, const Tensor& outGradient,
                                       int threads, Progress& progress) const {
  const Tensor& other = role_ == Role::A ? forward.b : forward.a;
  Operands operands;
  MATLENS_TRY(operands.a, gather(left_, left_.isOut ? outGradient : other, threads, progress));
  MATLENS_TRY(operands.b, gather(right_, right_.isOut ? outGradient : other, threads, progress));
  return operands;
}

}  // namespace matlens
