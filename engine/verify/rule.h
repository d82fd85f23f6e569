#pragma once

#include "engine/verify/reference.h"

namespace matlens {

/// What a back end declares about its sums.
struct Arithmetic {
  bool truncates = false;  ///< Tensor cores cut bits off while they sum, which gives a bias.
  bool flushes = false;    ///< Subnormal inputs, products and sums count as zero.
  /// A file or foreign kernel: 16-bit operands get both traits, and `Problem::intended` applies.
  bool foreign = false;
  bool fromFile = false;  ///< It is `Problem::checked`, and may have come from printed digits.
};

/// How an output may have been computed.
struct Premises {
  DType stored;  ///< The type that it was rounded to.
  DType sums;
  Arithmetic arithmetic;
  bool integerData = false;  ///< Every value, alpha and beta included, is a whole number.
  PrintedRounding printedOutput;
  double printedInputs =
      0;  ///< The most that the digits missing from printed operands can do to an element.
};

struct Assessment {
  double error = 0;
  double allowance = 0;
  double share = 0;       ///< error / allowance. Above 1, rounding does not explain the element.
  bool overflow = false;  ///< Accepted because the sum overflows in some orders.
};

/// What rounding allows for one element, from that element's own data. docs/verifying.md derives
/// it.
class Rule {
 public:
  Rule(Reference reference, const Premises& premises);

  const Reference& reference() const { return reference_; }
  const Premises& premises() const { return premises_; }

  /// Judges by the allowance that needs no second pass over the terms.
  Assessment assess(const Expected& expected, Value output) const;
  /// For an element that `assess` rejected: widens the allowance to the other orders of summation.
  Assessment reconsider(Index element, const Expected& expected, Value output,
                        const Progress& progress) const;
  /// Both in turn.
  Assessment judge(Index element, const Expected& expected, Value output,
                   const Progress& progress) const;

  double outputUlp(const Expected& expected) const { return output_.ulp(sizeOf(expected.value)); }
  /// The allowance for the sum and for storing it.
  double allowance(const Expected& expected) const;

 private:
  double magnitude(const Expected& expected) const;
  double bounded(const Expected& expected, double ofSum) const;
  bool isExact(const Expected& expected) const;
  bool isStoredFormOf(Value exact, Value output) const;
  Assessment assessNonFinite(const Expected& expected, Value output) const;
  Assessment assessFlushed(Index element, Expected expected, Value output,
                           const Progress& progress) const;

  Reference reference_;
  Premises premises_;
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
