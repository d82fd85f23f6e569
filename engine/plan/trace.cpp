#include "engine/plan/trace.h"

#include <fmt/format.h>

namespace matlens {
namespace {

std::string slice(Index first, Index count, Index size) {
  if (count == 1) return std::to_string(first);
  return count == size ? ":" : fmt::format("{}:{}", first, first + count);
}

}  // namespace

const MatrixLayout& layoutOf(const Plan& plan, Matrix matrix) {
  return matrix == Matrix::A ? plan.a : matrix == Matrix::B ? plan.b : plan.out;
}

HeadBands headBands(const Plan& plan, Matrix matrix) {
  const Index group = plan.heads / plan.kvHeads;
  if (matrix != Matrix::B)
    return {plan.heads, matrix == Matrix::A ? plan.depth : plan.headColumns, false, 1, group};
  const bool byRows = plan.split == Split::Rows;
  return {plan.kvHeads, byRows ? plan.depth : plan.headColumns, byRows, group, group};
}

Trace trace(const Plan& plan, const Cell& cell) {
  const Index depth = plan.depth;
  const Index width = plan.headColumns;
  const Index group = plan.heads / plan.kvHeads;
  const HeadBands bands = headBands(plan, cell.matrix);
  const Index head = (bands.byRows ? cell.row : cell.column) / bands.size * bands.headsEach;
  // Where this head's slice of B begins.
  const Index top = plan.split == Split::Rows ? head / group * depth : 0;
  const Index left = plan.split == Split::Columns ? head / group * width : 0;
  const Region self{cell.row, cell.column, 1, 1};

  if (cell.matrix == Matrix::Out) {
    return {{cell.row, head * depth, 1, depth}, {top, left + cell.column % width, depth, 1}, self};
  }
  if (cell.matrix == Matrix::A) {
    return {self, {top + cell.column % depth, left, 1, width}, {cell.row, head * width, 1, width}};
  }
  return {{0, head * depth + cell.row - top, plan.a.rows, 1},
          self,
          {0, head * width + cell.column - left, plan.a.rows, 1},
          group};
}

Offsets itemOffsets(const Plan& plan, Index item) {
  return offsetsAt(std::span(plan.product.batch).first(plan.batch.size()), item);
}

Shape ownBatch(const Problem& problem, const Plan& plan, Matrix matrix) {
  if (matrix == Matrix::Out) return plan.batch;
  const Shape& shape = (matrix == Matrix::A ? problem.a : problem.b).shape;
  return {shape.begin(), shape.end() - std::min<Index>(std::ssize(shape), 2)};
}

Index ownItem(const Problem& problem, const Plan& plan, Matrix matrix, Index item) {
  const Shape own = ownBatch(problem, plan, matrix);
  if (problem.dialect == Dialect::PaddleV1) return own.empty() ? 0 : item;
  Shape position = unravel(item, plan.batch);
  position.erase(position.begin(), position.end() - std::ssize(own));
  for (size_t axis = 0; axis < own.size(); ++axis) {
    if (own[axis] == 1) position[axis] = 0;
  }
  return ravel(position, own);
}

std::string subscript(const Problem& problem, const Plan& plan, Matrix matrix, Index item,
                      const Region& region) {
  std::vector<std::string> parts;
  const Shape own = ownBatch(problem, plan, matrix);
  for (const Index position : unravel(ownItem(problem, plan, matrix, item), own)) {
    parts.push_back(std::to_string(position));
  }
  const MatrixLayout& layout = layoutOf(plan, matrix);
  const std::string rows = slice(region.row, region.rows, layout.rows);
  const std::string columns = slice(region.column, region.columns, layout.columns);
  if (matrix == Matrix::Out) {
    const Problem plain = asNumpy(problem);
    if (plain.a.rank() > 1) parts.push_back(rows);
    if (plain.b.rank() > 1) parts.push_back(columns);
    return parts.empty() ? "Out" : fmt::format("Out[{}]", fmt::join(parts, ", "));
  }
  const Operand& operand = matrix == Matrix::A ? problem.a : problem.b;
  if (operand.rank() == 1) {
    const bool turned = operand.transpose && problem.dialect == Dialect::PaddleV1;
    parts.push_back((matrix == Matrix::A) != turned ? columns : rows);
  } else {
    parts.insert(parts.end(),
                 {operand.transpose ? columns : rows, operand.transpose ? rows : columns});
  }
  const std::string text =
      fmt::format("{}[{}]", matrix == Matrix::A ? "A" : "B", fmt::join(parts, ", "));
  return operand.conjugate && isComplex(problem.dtype) ? "conj(" + text + ")" : text;
}

}  // namespace matlens
