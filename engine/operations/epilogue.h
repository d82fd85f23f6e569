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
  bool operator==(const Epilogue&) const = default;
};

}  // namespace matlens
