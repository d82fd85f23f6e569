#include "engine/operations/product/product_indices.h"

#include <algorithm>

namespace matlens {

StoredMatrices::StoredMatrices(const Matmul::Factor& factor, Role role)
    : batch(factor.shape.begin(), factor.shape.end() - std::min<Index>(factor.rank(), 2)),
      transposed(factor.transpose && factor.rank() > 1) {
  const Index last = factor.shape.back();
  rows = factor.rank() > 1 ? factor.shape[factor.rank() - 2] : role == Role::A ? 1 : last;
  columns = factor.rank() > 1 || role == Role::A ? last : 1;
  if (transposed) std::swap(rows, columns);
}

ProductIndices::ProductIndices(const Matmul& matmul)
    : a(matmul.a, Role::A), b(matmul.b, Role::B), kvHeads(matmul.kvHeads) {
  batch.assign(std::max(a.batch.size(), b.batch.size()), 1);
  for (const Shape* own : {&a.batch, &b.batch}) {
    for (size_t axis = 0; axis < own->size(); ++axis) {
      if ((*own)[axis] != 1) batch[batch.size() - own->size() + axis] = (*own)[axis];
    }
  }
  heads = matmul.heads;
  rows = a.rows;
  depth = a.columns / heads;
  cutsRows = matmul.split ? matmul.split == Split::Rows : b.rows == kvHeads * depth;
  columns = cutsRows ? b.columns : b.columns / kvHeads;
  hasRowAxis = matmul.a.rank() > 1;
  hasColumnAxis = matmul.b.rank() > 1;
  shape = batch;
  if (hasRowAxis) shape.push_back(rows);
  if (hasColumnAxis) shape.push_back(heads * columns);
}

}  // namespace matlens
