#pragma once

#include "engine/verify/reference.h"

namespace matlens {

/// What a back end declares about its sums.
struct Arithmetic {
  bool truncates = false;  ///< Tensor cores cut bits off while they sum, which gives a bias.
  bool flushes = false;    ///< Subnormal inputs, products and sums count as zero.
  /// A file or foreign kernel: 16-bit operands get both traits, and `Problem::intended` applies.
  bool foreign = false;
};

struct Assessment {
  double error = 0;
  double allowance = 0;
  double share = 0;       ///< error / allowance. Above 1, rounding does not explain the element.
  bool overflow = false;  ///< Accepted because the sum overflows in some orders.
};

/// Whether every value, alpha and beta included, is a whole number.
bool hasIntegerData(const Reference& reference);

/// What rounding allows for one element, from that element's own data. docs/verdicts.md derives it.
class Rule {
 public:
  Rule(const Reference& reference, bool integerData, DType outputType, Arithmetic arithmetic);

  /// Judges by the allowance that needs no second pass over the terms.
  Assessment assess(const Expected& expected, Value output) const;
  /// For an element that `assess` rejected: widens the allowance to the other orders of summation.
  Assessment reconsider(Index element, const Expected& expected, Value output,
                        const Progress& progress) const;

  double outputUlp(const Expected& expected) const { return output_.ulp(sizeOf(expected.value)); }
  /// The allowance for the sum and for storing it.
  double allowance(const Expected& expected) const;

 private:
  double magnitude(const Expected& expected) const;
  double bounded(const Expected& expected, double sumError) const;
  bool isExact(const Expected& expected) const;
  Assessment assessNonFinite(const Expected& expected, Value output) const;

  const Reference& reference_;
  bool integerData_;
  DType outputType_;
  Precision output_;
  bool complex_;
  double alpha_;
  double terms_;
  double largestSum_ = 0;
  double exactLimit_ = 0;
  double roundoff_ = 0;
  double perPeak_ = 0;
  double underflow_ = 0;
};

}  // namespace matlens
