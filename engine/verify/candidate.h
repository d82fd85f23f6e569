#pragma once

#include "engine/core/tensor.h"
#include "engine/operations/choices.h"
#include "engine/operations/sum_traits.h"

namespace matlens {

/// What is known of how an output was computed.
struct Claims {
  SumTraits sums;  ///< As one of our back ends declares them.
  /// A file or a user's kernel. It may take the liberties of hardware and of frameworks.
  bool foreign = false;
  Intended intended = Intended::Full;
  /// The type that an option gave Out. With one, no type is inferred from the values.
  std::optional<DType> statedType;
  std::optional<DType> textType;  ///< If the output is digits, the type that they stand for.
};

/// An output to be judged, of any type. One whose shape is not that of Out fails.
struct Candidate {
  Tensor output;
  Claims claims;
};

}  // namespace matlens
