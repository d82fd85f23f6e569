#pragma once

#include "engine/operations/product/product_indices.h"

namespace matlens {

class ProductOracle : public Oracle {
 public:
  ProductOracle(Matmul matmul, Operands values);

  void readLeft(const Tile& tile, TermRange terms, double* parts) const override;
  void readRight(const Tile& tile, TermRange terms, double* parts) const override;
  const Matmul* asMatmul() const override { return &matmul_; }

 private:
  Matmul matmul_;
  ProductIndices indices_;
};

}  // namespace matlens
