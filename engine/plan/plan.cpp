#include "engine/plan/plan.h"

#include <algorithm>

#include "engine/core/text.h"
#include "engine/plan/explain.h"

namespace matlens {
namespace {

struct OperandAxis {
  AxisCell cell{.added = true};
  Index stride = 0;
};

/// The axes after `op`, at least two of them. A vector gains the axis that is not summed.
std::vector<OperandAxis> axesAfterOp(const Operand& operand, Role role) {
  const Shape strides = rowMajorStrides(operand.shape);
  std::vector<OperandAxis> axes;
  for (Index axis = 0; axis < operand.rank(); ++axis) {
    const std::string name = operand.axisNames.empty() ? "" : operand.axisNames[axis];
    axes.push_back({{.size = operand.shape[axis], .name = name}, strides[axis]});
  }
  if (role == Role::Addend) return axes;
  if (operand.transpose && operand.rank() >= 2) std::swap(axes.back(), axes[axes.size() - 2]);
  while (axes.size() < 2) axes.emplace(role == Role::A ? axes.begin() : axes.end());
  return axes;
}

MatrixLayout layoutOf(const std::vector<OperandAxis>& axes) {
  const OperandAxis& rows = axes[axes.size() - 2];
  return {rows.cell.size, axes.back().cell.size, rows.stride, axes.back().stride};
}

/// Applies the rules in order. Each stage fills in the alignment table and the plan, or marks the
/// axes that clash.
class Planner {
 public:
  explicit Planner(const Problem& problem)
      : problem_(problem),
        a_(axesAfterOp(problem.a, Role::A)),
        b_(axesAfterOp(problem.b, Role::B)) {
    const size_t rank = std::max(a_.size(), b_.size());
    a_.insert(a_.begin(), rank - a_.size(), {});
    b_.insert(b_.begin(), rank - b_.size(), {});
    batchRank_ = rank - 2;
    for (size_t axis = 0; axis < batchRank_; ++axis) {
      axes_.push_back({.role = AxisRole::Batch, .a = a_[axis].cell, .b = b_[axis].cell});
    }
    axes_.push_back({.role = AxisRole::Rows, .a = a_[rank - 2].cell});
    axes_.push_back({.role = AxisRole::Summed, .a = a_[rank - 1].cell, .b = b_[rank - 2].cell});
    axes_.push_back({.role = AxisRole::Columns, .b = b_[rank - 1].cell});
    plan_.a = layoutOf(a_);
    plan_.b = layoutOf(b_);
    plan_.heads = problem.heads;
    plan_.kvHeads = problem.kvHeads.value_or(problem.heads);
  }

  Inference run() && {
    Result<Plan> plan = build();
    std::vector<Step> steps = explainSteps(problem_, axes_, plan);
    return {std::move(axes_), std::move(steps), plan_.a, plan_.b, std::move(plan)};
  }

 private:
  AlignedAxis& rows() { return axes_[batchRank_]; }
  AlignedAxis& summed() { return axes_[batchRank_ + 1]; }
  AlignedAxis& columns() { return axes_[batchRank_ + 2]; }

  template <class... Args>
  static Result<void> clash(std::string_view field,
                            std::initializer_list<std::optional<AxisCell>*> cells,
                            fmt::format_string<Args...> text, Args&&... args) {
    for (auto* cell : cells) (*cell)->clashes = true;
    return inField<void>(field, fail(ErrorCode::ShapeMismatch, text, std::forward<Args>(args)...));
  }

  Result<Plan> build() {
    MATLENS_CHECK(checkRanks());
    // Both run, so that every clashing axis is marked at once.
    const Result<void> batch = broadcast();
    const Result<void> sums = plan_.heads == 1 && plan_.kvHeads == 1 ? matchSums() : splitHeads();
    MATLENS_CHECK(batch);
    MATLENS_CHECK(sums);
    MATLENS_CHECK(shapeOutput());
    MATLENS_TRY(const Shape addendStrides, alignAddend());
    describeProduct(addendStrides);
    countWork();
    return plan_;
  }

  Result<void> checkRanks() const {
    for (const auto& [field, name, operand] :
         {std::tuple("a", "A", &problem_.a), std::tuple("b", "B", &problem_.b)}) {
      MATLENS_CHECK(inField(field, checkLimits(operand->shape)));
      if (operand->rank() == 0) {
        return clash(field, {}, "{} is a scalar, but a product needs at least one axis.", name);
      }
      if (operand->rank() == 1 && plan_.heads > 1) {
        return clash(field, {}, "{} is a vector, but heads need two axes or more.", name);
      }
    }
    return {};
  }

  Result<void> broadcast() {
    Result<void> result;
    for (size_t axis = 0; axis < batchRank_; ++axis) {
      auto& [role, a, b, addend, out] = axes_[axis];
      if (a->size != b->size && a->size != 1 && b->size != 1) {
        result = clash("b", {&a, &b},
                       "The batch axes do not line up: A has {} where B has {}. Counted from the "
                       "right, each pair must be equal, or one of them 1.",
                       a->size, b->size);
        continue;
      }
      const bool fromB = a->added || (a->size == 1 && b->size != 1);
      const AxisCell& source = fromB ? *b : *a;
      out = {.size = source.size, .name = source.name};
      a->stretched = a->size != out->size;
      b->stretched = b->size != out->size;
      plan_.batch.push_back(out->size);
    }
    return result;
  }

  Result<void> matchSums() {
    plan_.depth = plan_.a.columns;
    plan_.headColumns = plan_.b.columns;
    if (plan_.a.columns == plan_.b.rows) return {};
    return clash("b", {&summed().a, &summed().b},
                 "The summed axes differ: each row of A has {}, but each column of B has {}.",
                 countOf(plan_.a.columns, "element"), formatCount(plan_.b.rows));
  }

  Result<void> splitHeads() {
    const Index heads = plan_.heads;
    const Index slices = plan_.kvHeads;
    if (heads < 1 || slices < 1 || heads % slices != 0) {
      return clash("kv-heads", {}, "{} cannot be shared evenly by {}.",
                   countOf(slices, "key/value head"), countOf(heads, "head"));
    }
    if (plan_.a.columns % heads != 0) {
      return clash("heads", {&summed().a}, "The {} of A cannot be cut into {} equal heads.",
                   countOf(plan_.a.columns, "column"), heads);
    }
    const Index depth = plan_.depth = plan_.a.columns / heads;
    summed().a->note = fmt::format("{}×{}", heads, depth);

    if (plan_.b.rows == slices * depth && problem_.split != Split::Columns) {
      plan_.headColumns = plan_.b.columns;
      summed().b->note = fmt::format("{}×{}", slices, depth);
      return {};
    }
    if (plan_.b.rows != depth || problem_.split == Split::Rows) {
      const std::string byRows = fmt::format("{} to be cut by rows", slices * depth);
      const std::string byColumns = fmt::format("{} to be cut by columns", depth);
      return clash("b", {&summed().a, &summed().b},
                   "Each head of A has {}. B has {}, but needs {}.", countOf(depth, "column"),
                   countOf(plan_.b.rows, "row"),
                   !problem_.split                 ? byRows + " or " + byColumns
                   : problem_.split == Split::Rows ? byRows
                                                   : byColumns);
    }
    if (plan_.b.columns % slices != 0) {
      return clash("b", {&columns().b}, "The {} of B cannot be cut into {} equal slices.",
                   countOf(plan_.b.columns, "column"), slices);
    }
    plan_.split = Split::Columns;
    plan_.headColumns = plan_.b.columns / slices;
    columns().b->note = fmt::format("{}×{}", slices, plan_.headColumns);
    return {};
  }

  Result<void> shapeOutput() {
    MATLENS_CHECK(checkLimits({plan_.heads, plan_.headColumns}));
    const Index width = plan_.heads * plan_.headColumns;
    if (problem_.a.rank() > 1) rows().out = rows().a;
    if (problem_.b.rank() > 1) {
      columns().out = plan_.heads == 1
                          ? columns().b
                          : AxisCell{.size = width,
                                     .note = fmt::format("{}×{}", plan_.heads, plan_.headColumns)};
    }
    for (const AlignedAxis& axis : axes_) {
      if (axis.out) plan_.shape.push_back(axis.out->size);
    }
    plan_.out = {plan_.a.rows, width, std::max<Index>(width, 1), 1};
    MATLENS_CHECK(checkLimits(plan_.shape));
    // Heads without columns are not bounded by the size of Out.
    return checkLimits({plan_.items(), plan_.out.rows, plan_.heads});
  }

  /// The strides of C along each aligned axis.
  Result<Shape> alignAddend() {
    Shape strides(axes_.size(), 0);
    if (!problem_.addend) return strides;
    MATLENS_CHECK(inField("addend", checkLimits(problem_.addend->shape)));
    std::vector<OperandAxis> own = axesAfterOp(*problem_.addend, Role::Addend);
    bool fits = own.size() <= plan_.shape.size();
    for (Index axis = std::ssize(axes_) - 1; axis >= 0; --axis) {
      auto& [role, a, b, addend, out] = axes_[axis];
      if (!out) continue;
      const OperandAxis next = own.empty() ? OperandAxis() : own.back();
      if (!own.empty()) own.pop_back();
      addend = next.cell;
      addend->stretched = addend->size == 1 && out->size != 1;
      addend->clashes = out->clashes = addend->size != 1 && addend->size != out->size;
      fits &= !addend->clashes;
      if (addend->size != 1 && problem_.readsAddend()) strides[axis] = next.stride;
    }
    if (fits) return strides;
    return Failure(clash("addend", {},
                         "C {} does not stretch to Out {}. It may not have more axes, and counted "
                         "from the right each must be equal or 1.",
                         formatShape(problem_.addend->shape), formatShape(plan_.shape))
                       .error());
  }

  void describeProduct(const Shape& addend) {
    Product& product = plan_.product;
    const auto batchStride = [](const OperandAxis& axis) {
      return axis.cell.size == 1 ? 0 : axis.stride;
    };
    const Index itemSize = std::max<Index>(plan_.out.rows, 1) * plan_.out.rowStride;
    const Shape itemStrides = rowMajorStrides(plan_.batch);
    for (size_t axis = 0; axis < batchRank_; ++axis) {
      product.batch.push_back({plan_.batch[axis],
                               {batchStride(a_[axis]), batchStride(b_[axis]),
                                itemStrides[axis] * itemSize, addend[axis]}});
    }
    const Axis row{plan_.out.rows, {plan_.a.rowStride, 0, plan_.out.rowStride, addend[batchRank_]}};
    const Axis column{plan_.headColumns, {0, plan_.b.columnStride, 1, addend.back()}};
    const Axis sum{plan_.depth, {plan_.a.columnStride, plan_.b.rowStride, 0, 0}};

    const Index group = plan_.heads / plan_.kvHeads;
    const Offsets head{sum.stride.a * sum.size, 0, column.size, column.stride.addend * column.size};
    const Axis& cut = plan_.split == Split::Rows ? sum : column;
    product.batch.push_back({plan_.kvHeads, head * group + Offsets{.b = cut.stride.b * cut.size}});
    product.batch.push_back({group, head});
    product.rows = {row};
    product.columns = {column};
    product.sums = {sum};
    product.conjugateA = problem_.a.conjugate && isComplex(problem_.dtype);
    product.conjugateB = problem_.b.conjugate && isComplex(problem_.dtype);
  }

  void countWork() {
    const auto count = [](const Shape& shape) { return static_cast<double>(elementCount(shape)); };
    plan_.flop =
        count(plan_.shape) * static_cast<double>(plan_.depth) * (isComplex(problem_.dtype) ? 8 : 2);
    plan_.bytes = (count(problem_.a.shape) + count(problem_.b.shape) + count(plan_.shape) +
                   (problem_.readsAddend() ? count(problem_.addend->shape) : 0)) *
                  static_cast<double>(traits(problem_.dtype).bytes);
  }

  const Problem& problem_;
  std::vector<OperandAxis> a_, b_;
  size_t batchRank_ = 0;
  std::vector<AlignedAxis> axes_;
  Plan plan_;
};

}  // namespace

Inference infer(const Problem& problem) { return Planner(problem).run(); }

}  // namespace matlens
