#pragma once

namespace matlens {

/// What a back end declares about its sums.
struct SumTraits {
  bool truncates = false;  ///< Tensor cores cut bits off while they sum, which gives a bias.
  bool flushes = false;    ///< Subnormal inputs, products and sums count as zero.
};

}  // namespace matlens
