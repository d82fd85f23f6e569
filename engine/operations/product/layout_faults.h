#pragma once

#include "engine/operations/product/faults.h"
#include "engine/operations/product/product_indices.h"

namespace matlens {

/// Buffers that are read or written in the wrong order: `transpose`, `head-split` and `strides`.
std::vector<Fault> layoutFaults(const Matmul& matmul, const ProductIndices& indices);

/// Reads a tensor as if its buffer held the axes in this order, or with `inverse` the other way
/// round: the buffer does hold them so, and is read as if it did not.
Remap permuted(const Shape& shape, const std::vector<size_t>& order, bool inverse);

}  // namespace matlens
