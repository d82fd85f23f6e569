#pragma once

#include "engine/operations/oracle.h"

// What the binary digits of whole tensors show.
namespace matlens {

/// Whether every value of a type is a number of this precision.
bool fitsIn(DType type, const Precision& precision);

/// Whether every element is a number of this precision, or with `asPrinted`, may have been one.
bool holdsOnly(const Tensor& tensor, const Precision& precision, bool asPrinted = false);

/// Whether the elements are numbers of this precision, and would not be so short by chance.
bool wasRoundedTo(const Tensor& tensor, const Precision& precision);

/// A power of two that divides every scaled term and addend, or 0 if there is no useful one. It is
/// at least 1 for whole numbers.
double quantumOf(const Oracle& oracle);

}  // namespace matlens
