#include "engine/plan/inference.h"

#include <algorithm>

#include "engine/core/assert.h"
#include "engine/plan/alignment.h"
#include "engine/plan/explain.h"

namespace matlens {
namespace {

using TensorRow = std::optional<AxisCell> AlignedAxis::*;

/// The strides of a tensor along each aligned axis, and 0 along those that it lacks.
Shape stridesOf(const Operand& operand, const std::vector<AlignedAxis>& axes, TensorRow row) {
  Shape own = rowMajorStrides(operand.shape);
  if (operand.transpose && operand.rank() >= 2) std::swap(own.back(), own[own.size() - 2]);
  Shape strides;
  auto next = own.begin();
  for (const AlignedAxis& axis : axes)
    strides.push_back(axis.*row && !(axis.*row)->added ? *next++ : 0);
  return strides;
}

/// Turns axes that fit into strides.
class Planner {
 public:
  Planner(const Problem& problem, const std::vector<AlignedAxis>& axes)
      : problem_(asNumpy(problem)),
        axes_(axes),
        a_(stridesOf(problem_.a, axes, &AlignedAxis::a)),
        b_(stridesOf(problem_.b, axes, &AlignedAxis::b)),
        rows_(axes.size() - 3),
        summed_(rows_ + 1),
        columns_(rows_ + 2) {}

  MatrixLayout layoutOfA() const {
    return {axes_[rows_].a->size, axes_[summed_].a->size, a_[rows_], a_[summed_]};
  }
  MatrixLayout layoutOfB() const {
    return {axes_[summed_].b->size, axes_[columns_].b->size, b_[summed_], b_[columns_]};
  }

  Plan plan(Split split) const {
    Plan plan{.a = layoutOfA(),
              .b = layoutOfB(),
              .heads = problem_.heads,
              .kvHeads = problem_.kvHeads.value_or(problem_.heads),
              .split = split};
    plan.depth = plan.a.columns / plan.heads;
    plan.headColumns = plan.b.columns / (split == Split::Rows ? 1 : plan.kvHeads);
    const Index width = plan.heads * plan.headColumns;
    plan.out = {plan.a.rows, width, std::max<Index>(width, 1), 1};
    for (const AlignedAxis& axis : axes_) {
      if (!axis.out) continue;
      if (axis.role == AxisRole::Batch) plan.batch.push_back(axis.out->size);
      plan.shape.push_back(axis.out->size);
      plan.symbols.push_back(axis.out->symbol);
      plan.axisNames.push_back(axis.out->name);
    }
    describeProduct(plan);
    countWork(plan);
    MATLENS_ASSERT(plan.product.isWellFormed() && spansTensors(plan));
    return plan;
  }

 private:
  /// An axis of size 1 may stretch, so it has stride 0.
  Shape stretching(Shape strides, TensorRow row) const {
    for (size_t axis = 0; axis < axes_.size(); ++axis) {
      if (axes_[axis].*row && (axes_[axis].*row)->size == 1) strides[axis] = 0;
    }
    return strides;
  }

  void describeProduct(Plan& plan) const {
    Product& product = plan.product;
    const Shape a = stretching(a_, &AlignedAxis::a);
    const Shape b = stretching(b_, &AlignedAxis::b);
    const Shape addend = problem_.readsAddend()
                             ? stretching(stridesOf(*problem_.addend, axes_, &AlignedAxis::addend),
                                          &AlignedAxis::addend)
                             : Shape(axes_.size(), 0);
    const Index itemSize = std::max<Index>(plan.out.rows, 1) * plan.out.rowStride;
    const Shape itemStrides = rowMajorStrides(plan.batch);
    for (size_t axis = 0; axis < rows_; ++axis) {
      product.batch.push_back(
          {plan.batch[axis], {a[axis], b[axis], itemStrides[axis] * itemSize, addend[axis]}});
    }
    const Axis row{plan.out.rows, {plan.a.rowStride, 0, plan.out.rowStride, addend[rows_]}};
    const Axis column{plan.headColumns, {0, plan.b.columnStride, 1, addend[columns_]}};
    const Axis sum{plan.depth, {plan.a.columnStride, plan.b.rowStride, 0, 0}};

    const Index group = plan.heads / plan.kvHeads;
    const Offsets head{sum.stride.a * sum.size, 0, column.size, column.stride.addend * column.size};
    const Axis& cut = plan.split == Split::Rows ? sum : column;
    product.batch.push_back({plan.kvHeads, head * group + Offsets{.b = cut.stride.b * cut.size}});
    product.batch.push_back({group, head});
    product.rows = {row};
    product.columns = {column};
    product.sums = {sum};
    product.conjugateA = problem_.a.conjugate && isComplex(problem_.dtype);
    product.conjugateB = problem_.b.conjugate && isComplex(problem_.dtype);
  }

  void countWork(Plan& plan) const {
    const auto bytesOf = [](const Shape& shape, DType type) {
      return static_cast<double>(elementCount(shape) * traits(type).bytes);
    };
    const TensorTypes types = problem_.types();
    plan.flop = static_cast<double>(elementCount(plan.shape)) * static_cast<double>(plan.depth) *
                (isComplex(problem_.dtype) ? 8 : 2);
    plan.bytes = bytesOf(problem_.a.shape, types.a) + bytesOf(problem_.b.shape, types.b) +
                 bytesOf(plan.shape, types.out) +
                 (problem_.readsAddend() ? bytesOf(problem_.addend->shape, types.addend) : 0);
  }

  /// Whether the loops end at the last element of every tensor, and so neither miss nor overrun
  /// one.
  bool spansTensors(const Plan& plan) const {
    const auto& [batch, rows, columns, sums, conjugateA, conjugateB] = plan.product;
    if (plan.product.isEmpty() || plan.depth == 0) return true;
    Offsets last;
    for (const Axes& axes : {batch, rows, columns, sums})
      last = last + offsetsAt(axes, totalSize(axes) - 1);
    return last == Offsets{elementCount(problem_.a.shape) - 1, elementCount(problem_.b.shape) - 1,
                           elementCount(plan.shape) - 1,
                           problem_.readsAddend() ? elementCount(problem_.addend->shape) - 1 : 0};
  }

  Problem problem_;
  const std::vector<AlignedAxis>& axes_;
  Shape a_, b_;
  size_t rows_, summed_, columns_;  ///< Positions in `axes_`.
};

}  // namespace

Inference infer(const Problem& problem) {
  Alignment aligned = align(problem);
  const Planner planner(problem, aligned.axes);
  Inference inference{.a = planner.layoutOfA(),
                      .b = planner.layoutOfB(),
                      .plan = aligned.fits.map([&] { return planner.plan(aligned.split); }),
                      .conditions = std::move(aligned.conditions)};
  inference.axes = std::move(aligned.axes);
  inference.steps = explainSteps(problem, inference);
  return inference;
}

}  // namespace matlens
