#pragma once

#include "engine/verify/method.h"

namespace matlens {

/// The errors, before any rounding of the epilogue and the store, that would give an output.
struct ErrorRange {
  Value centre;
  double radius = 0;

  /// How far an error of 0 lies outside it. Negative if the output is the reference, rounded.
  double gap() const { return sizeOf(centre) - radius; }
};

struct Assessment {
  double error = 0;
  double allowance = 0;
  double share = 0;       ///< Of the allowance. Above 1, rounding does not explain the element.
  bool overflow = false;  ///< Accepted because the sum overflows in some orders.
  ErrorRange range;
  double tolerance = 0;  ///< δ, the error that the sum may have.
};

/// What a method allows for one element, from that element's own data. docs/verifying.md derives
/// it.
class Rule {
 public:
  /// Every term and addend is a multiple of `quantum`, which is 0 if nothing is known.
  Rule(std::shared_ptr<const Oracle> oracle, Method method, double quantum);
  /// The same data under another method.
  Rule with(Method method) const;

  const Reference& reference() const { return reference_; }
  const Oracle& oracle() const { return reference_.oracle(); }
  const Method& method() const { return method_; }
  bool hasNarrowSums() const { return traits(method_.sums).accumulator != method_.sums; }

  /// Judges by the tolerance that needs no second pass over the terms, or by `granted` if that is
  /// larger.
  Assessment assess(const Expected& expected, Value output, double granted = 0) const;

  /// The same for a row of elements, whose outputs are `parts` as Tensor::read gives them.
  void assessRow(std::span<const Expected> row, const double* parts, bool complex,
                 Assessment* assessments) const;

  /// δ if the order of summation adds at most `ofSum` to the error of the bare sum. Never more than
  /// the bound that holds for any order.
  double tolerance(const Expected& expected, double ofSum) const;
  double usualTolerance(const Expected& expected) const {
    return tolerance(expected, perPeak_ * expected.peak);
  }
  /// Whether every order of summation gives this element without error.
  bool isExact(const Expected& expected) const;
  double outputUlp(const Expected& expected) const {
    return method_.store.precision.ulp(sizeOf(expected.value));
  }

 private:
  Rule(const Reference& reference, Method method, double quantum);

  double magnitude(const Expected& expected) const;
  ErrorRange rangeOf(const Expected& expected, Value output) const;
  [[gnu::noinline]] ErrorRange rangeThroughEpilogue(const Expected& expected, double low,
                                                    double high) const;
  [[gnu::noinline]] bool mayOverflowTo(const Expected& expected, Value output) const;

  Reference reference_;
  Method method_;
  double quantum_;
  bool complex_;
  double alpha_;
  double terms_;
  double exactLimit_ = 0;
  double roundoff_ = 0;
  double perMagnitude_ = 0;
  double perPeak_ = 0;
  double underflow_ = 0;
};

}  // namespace matlens
