#include "engine/operations/product/product_oracle.h"

namespace matlens {

ProductOracle::ProductOracle(Matmul matmul, Operands values)
    : matmul_(std::move(matmul)), indices_(matmul_) {
  grid = static_cast<const OutputGrid&>(indices_);
  depth = indices_.depth;
  dtype = matmul_.dtype;
  epilogue = matmul_.epilogue;
  operands = std::move(values);
}

void ProductOracle::readLeft(const Tile& tile, TermRange terms, double* parts) const {
  const StoredMatrices& a = indices_.a;
  const Index first =
      indices_.indexInA({indices_.itemOf(a, tile.item), tile.head, tile.row, 0}, terms.first);
  for (Index i = 0; i < tile.rows; ++i, parts += terms.count * this->parts()) {
    read(operands.a, matmul_.a.conjugate, first + i * a.rowStep(), terms.step * a.columnStep(),
         terms.count, parts);
  }
}

void ProductOracle::readRight(const Tile& tile, TermRange terms, double* parts) const {
  const StoredMatrices& b = indices_.b;
  const Index first = indices_.indexInB(
      {indices_.itemOf(b, tile.item), indices_.kvHeadOf(tile.head), 0, tile.column}, terms.first);
  const Index step = terms.step * b.rowStep();
  if (tile.columns == 1)
    return read(operands.b, matmul_.b.conjugate, first, step, terms.count, parts);
  for (Index k = 0; k < terms.count; ++k, parts += tile.columns * this->parts())
    read(operands.b, matmul_.b.conjugate, first + k * step, b.columnStep(), tile.columns, parts);
}

}  // namespace matlens
