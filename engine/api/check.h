#pragma once

#include <optional>

#include "engine/core/dtype.h"
#include "engine/operations/choices.h"
#include "engine/verify/verdict.h"

// Judges a product that lies in memory. docs/library.md has examples.
namespace matlens {

/// The element type of a C++ type. Specialise it for a 16-bit type of your own.
template <class T>
inline constexpr std::optional<DType> dtypeOf = std::nullopt;
template <>
inline constexpr std::optional<DType> dtypeOf<float> = DType::F32;
template <>
inline constexpr std::optional<DType> dtypeOf<double> = DType::F64;
template <>
inline constexpr std::optional<DType> dtypeOf<std::complex<float>> = DType::C64;
template <>
inline constexpr std::optional<DType> dtypeOf<std::complex<double>> = DType::C128;

/// A tensor in the caller's memory. It is read where it lies, and never written.
struct StridedBuffer {
  StridedBuffer(DType type, const void* first, Shape sizes, Shape steps = {})
      : dtype(type), data(first), shape(std::move(sizes)), strides(std::move(steps)) {}
  template <class T>
    requires(dtypeOf<T>.has_value())
  StridedBuffer(const T* first, Shape sizes, Shape steps = {})
      : StridedBuffer(*dtypeOf<T>, first, std::move(sizes), std::move(steps)) {}

  DType dtype;
  const void* data;  ///< The element whose indices are all 0.
  Shape shape;
  Shape strides;  ///< In elements, of any sign. Empty for a contiguous, row-major tensor.
};

/// Each means what the command line's option of that name does.
struct CheckOptions {
  bool transposeA = false, transposeB = false;
  bool adjointA = false, adjointB = false;
  Index heads = 1;
  std::optional<Index> kvHeads;
  std::optional<Split> split;
  Value alpha = 1, beta = 1;
  std::optional<StridedBuffer> addend;
  Intended arithmetic = Intended::Full;
  int threads = 0;  ///< 0: every core.
};

/// Judges every element of `out` as alpha·A·B + beta·C, and names its fault if it has one. An
/// Error means that there is no such product: its shapes clash, for instance.
Result<Verdict> checkProduct(const StridedBuffer& a, const StridedBuffer& b,
                             const StridedBuffer& out, const CheckOptions& options = {});

/// What is wrong, in sentences. Empty for a pass, so that a test can compare it with "".
std::string describeFailure(const Result<Verdict>& verdict);

}  // namespace matlens
