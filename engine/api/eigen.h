#pragma once

#include <Eigen/Core>

#include "engine/api/check.h"

// `checkProduct` for Eigen's matrices, vectors, maps, blocks and transposes.
namespace matlens {

template <>
inline constexpr std::optional<DType> dtypeOf<Eigen::half> = DType::F16;
template <>
inline constexpr std::optional<DType> dtypeOf<Eigen::bfloat16> = DType::BF16;

/// A vector is a matrix of one row or one column. The StridedBuffer must not outlive the elements.
template <class Derived>
StridedBuffer bufferOf(const Eigen::DenseBase<Derived>& matrix) {
  static_assert((Derived::Flags & Eigen::DirectAccessBit) != 0,
                "This expression has no elements in memory. Call eval() on it.");
  const Derived& stored = matrix.derived();
  return {stored.data(), {stored.rows(), stored.cols()}, {stored.rowStride(), stored.colStride()}};
}

template <class A, class B, class Out>
Result<Verdict> checkProduct(const Eigen::DenseBase<A>& a, const Eigen::DenseBase<B>& b,
                             const Eigen::DenseBase<Out>& out, const CheckOptions& options = {}) {
  return checkProduct(bufferOf(a), bufferOf(b), bufferOf(out), options);
}

}  // namespace matlens
