#pragma once

#include <Eigen/Core>
#include <complex>
#include <type_traits>

#include "engine/core/assert.h"
#include "engine/core/dtype.h"

// The C++ types behind `allDTypes`. Apart from dtype.h because Eigen is slow to compile.
namespace matlens {

template <class T>
inline constexpr bool isComplexScalar = Eigen::NumTraits<T>::IsComplex != 0;

/// The type in which elements of type T are summed.
template <class T>
using AccumulatorOf = std::conditional_t<sizeof(T) == 2, float, T>;

/// Calls `visitor.operator()<T>()` with the C++ type of `type`.
template <class Visitor>
decltype(auto) visitDType(DType type, const Visitor& visitor) {
  switch (type) {
    case DType::F64:
      return visitor.template operator()<double>();
    case DType::F16:
      return visitor.template operator()<Eigen::half>();
    case DType::BF16:
      return visitor.template operator()<Eigen::bfloat16>();
    case DType::C64:
      return visitor.template operator()<std::complex<float>>();
    case DType::C128:
      return visitor.template operator()<std::complex<double>>();
    default:
      MATLENS_ASSERT(type == DType::F32);
      return visitor.template operator()<float>();
  }
}

}  // namespace matlens
