#pragma once

#include <optional>

#include "engine/core/dtype.h"

namespace matlens {

/// What turns a finished sum into an element of Out: alpha·sum + beta·C.
struct Epilogue {
  Value alpha = 1;
  Value beta = 1;
  std::optional<Shape> addend;  ///< The shape of C, which broadcasts to Out.

  bool readsAddend() const { return addend && beta != 0.0; }
  /// Whether Out is the bare sum.
  bool isIdentity() const { return alpha == 1.0 && !readsAddend(); }

  /// Finishes a number, or a matrix of them, in the arithmetic of `Scalar`. `readAddend` gives the
  /// matching part of C.
  template <class Scalar, class Sum, class ReadAddend>
  void apply(Sum& sum, const ReadAddend& readAddend) const {
    if (alpha != 1.0) sum *= fromValue<Scalar>(alpha);
    if (readsAddend()) sum += fromValue<Scalar>(beta) * readAddend();
  }

  bool operator==(const Epilogue&) const = default;
};

}  // namespace matlens
