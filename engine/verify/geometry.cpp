#include "engine/verify/geometry.h"

#include <algorithm>

namespace matlens {

MatrixView::MatrixView(const Operand& operand, Role role)
    : batch(operand.shape.begin(), operand.shape.end() - std::min<Index>(operand.rank(), 2)),
      transposed(operand.transpose && operand.rank() > 1) {
  const Index last = operand.shape.back();
  rows = operand.rank() > 1 ? operand.shape[operand.rank() - 2] : role == Role::A ? 1 : last;
  columns = operand.rank() > 1 || role == Role::A ? last : 1;
  if (transposed) std::swap(rows, columns);
}

Geometry::Geometry(const Problem& problem)
    : a(problem.a, Role::A),
      b(problem.b, Role::B),
      batch(std::max(a.batch.size(), b.batch.size()), 1),
      heads(problem.heads),
      kvHeads(problem.kvHeads.value_or(problem.heads)) {
  for (const Shape* own : {&a.batch, &b.batch}) {
    for (size_t axis = 0; axis < own->size(); ++axis) {
      if ((*own)[axis] != 1) batch[batch.size() - own->size() + axis] = (*own)[axis];
    }
  }
  rows = a.rows;
  depth = a.columns / heads;
  cutsRows = problem.split ? problem.split == Split::Rows : b.rows == kvHeads * depth;
  columns = cutsRows ? b.columns : b.columns / kvHeads;
  shape = batch;
  if (problem.a.rank() > 1) shape.push_back(rows);
  if (problem.b.rank() > 1) shape.push_back(heads * columns);
}

Site Geometry::siteOf(Index element) const {
  const Index row = element / columns / heads;
  return {row / rows, element / columns % heads, row % rows, element % columns};
}

Index Geometry::itemOf(const MatrixView& operand, Index item) const {
  return broadcastIndex(item, batch, operand.batch);
}

Index broadcastIndex(Index index, std::span<const Index> whole, std::span<const Index> own) {
  Index result = 0;
  Index weight = 1;
  for (size_t back = 1; back <= std::min(own.size(), whole.size()); ++back) {
    const Index ownSize = own[own.size() - back];
    const Index wholeSize = whole[whole.size() - back];
    if (ownSize != 1) result += index % wholeSize * weight;
    index /= wholeSize;
    weight *= ownSize;
  }
  return result;
}

}  // namespace matlens
