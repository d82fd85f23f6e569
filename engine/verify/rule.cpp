#include "engine/verify/rule.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/verify/formats.h"
#include "engine/verify/replay.h"

namespace matlens {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr Assessment mismatch{infinity, 0, infinity};

bool isFinite(Value value) { return std::isfinite(value.real()) && std::isfinite(value.imag()); }

/// Σ|a·b| can overflow where the sum does not, and an infinite allowance would pass anything.
double finite(double value) { return std::min(value, std::numeric_limits<double>::max()); }

}  // namespace

Rule::Rule(Reference reference, const Premises& premises)
    : reference_(std::move(reference)),
      premises_(premises),
      output_(traits(premises.stored).precision),
      complex_(isComplex(reference_.problem().dtype)),
      alpha_(std::abs(reference_.problem().alpha.real()) +
             std::abs(reference_.problem().alpha.imag())),
      terms_(static_cast<double>(reference_.termCount())) {
  const Precision& sums = traits(premises.sums).precision;
  const bool truncates = premises.arithmetic.truncates && traits(premises.sums).bytes > 2;
  largestSum_ = sums.largest();
  roundoff_ = sums.unitRoundoff() * (truncates ? 4 : 1);
  exactLimit_ = 1 / roundoff_;
  perPeak_ = 4 * roundoff_ * std::sqrt(terms_) + (truncates ? terms_ * sums.unitRoundoff() : 0);
  const bool flushes = premises.arithmetic.flushes && traits(premises.sums).bytes > 2;
  underflow_ =
      terms_ * std::max(alpha_, 1.0) * (flushes ? std::ldexp(2.0, sums.minExponent) : sums.ulp(0));
}

double Rule::magnitude(const Expected& expected) const {
  return finite(alpha_ * finite(expected.magnitude) + sizeOf(expected.addend));
}

/// Adds the roundings outside the running sum, and keeps within the bound that holds for any order.
double Rule::bounded(const Expected& expected, double ofSum) const {
  const double unit = roundoff_ * magnitude(expected);
  const double likely = alpha_ * ofSum + perPeak_ * sizeOf(expected.addend) + 4 * unit;
  const double printed =
      premises_.printedInputs +
      (premises_.printedOutput.isExact() ? 0 : premises_.printedOutput.errorAt(expected.value));
  return std::min(likely, (terms_ + 4) * unit) + underflow_ + printed +
         outputUlp(expected) * (complex_ ? 2 : 1);
}

double Rule::allowance(const Expected& expected) const {
  return bounded(expected, perPeak_ * finite(expected.peak));
}

bool Rule::isExact(const Expected& expected) const {
  return premises_.integerData && std::max(expected.magnitude, magnitude(expected)) < exactLimit_;
}

bool Rule::isStoredFormOf(Value exact, Value output) const {
  const auto as = [&](Rounding rounding) { return Format{"", output_, rounding}.apply(exact); };
  return output == as(Rounding::Even) ||
         (premises_.arithmetic.truncates && output == as(Rounding::Truncate));
}

Assessment Rule::assessNonFinite(const Expected& expected, Value output) const {
  if (!isFinite(expected.value)) {
    const bool same = complex_                            ? !isFinite(output)
                      : std::isnan(expected.value.real()) ? std::isnan(output.real())
                                                          : output == expected.value;
    return same ? Assessment() : mismatch;
  }
  // The true value is finite. The output's type may be too small for it, or the sum's type may.
  const double slack = isExact(expected) ? 0 : allowance(expected) - outputUlp(expected);
  const auto overflows = [&](double value, double stored) {
    return std::isinf(stored) && output_.round(value + std::copysign(slack, stored)) == stored;
  };
  if (overflows(expected.value.real(), output.real()) ||
      overflows(expected.value.imag(), output.imag()) ||
      std::max(alpha_, 1.0) * expected.oneSided + sizeOf(expected.addend) >= largestSum_) {
    return {.overflow = true};
  }
  return mismatch;
}

Assessment Rule::assess(const Expected& expected, Value output) const {
  if (!isFinite(expected.value) || !isFinite(output)) return assessNonFinite(expected, output);
  const double error = sizeOf(expected.errorOf(output));
  double allowed = allowance(expected);
  if (isExact(expected)) {
    allowed = error == 0 || isStoredFormOf(expected.value, output) ? outputUlp(expected) : 0;
  }
  return {error, allowed, error / allowed};
}

Assessment Rule::assessFlushed(Index element, Expected expected, Value output,
                               const Progress& progress) const {
  const auto flushed = [&](Value value) {
    return sizeOf(value) < std::ldexp(1.0, output_.minExponent) ? Value() : value;
  };
  const Value whole = expected.value;
  const Value lost = flushError(reference_, element, progress);
  Assessment best = mismatch;
  for (const Value value : {flushed(whole), whole + lost, flushed(whole + lost)}) {
    expected.value = value;
    best = std::min(best, assess(expected, output),
                    [](const Assessment& x, const Assessment& y) { return x.share < y.share; });
  }
  return best;
}

Assessment Rule::reconsider(Index element, const Expected& expected, Value output,
                            const Progress& progress) const {
  Assessment assessment = assess(expected, output);
  if (!isFinite(expected.value)) {
    if (referenceOverflowed(reference_, element, expected, output, progress))
      return {.overflow = true};
    return assessment;
  }
  if (isExact(expected)) return assessment;
  if (assessment.error <= bounded(expected, finite(infinity))) {
    const DType sums = premises_.sums;
    double allowed = replayedAllowance(reference_, element, sums, progress);
    if (traits(sums).bytes == 2) {
      // The replay was in float32. Besides, 16-bit sums stall once their terms are too small to
      // count.
      allowed *=
          traits(sums).precision.unitRoundoff() / traits(DType::F32).precision.unitRoundoff();
      assessment.allowance +=
          finite(sizeOf(sumError(reference_, element, formatOf(sums), {}, progress)));
    }
    allowed = bounded(expected, finite(allowed));
    assessment.allowance = std::max(assessment.allowance, finite(allowed));
    assessment.share = assessment.error / assessment.allowance;
  }
  if (assessment.share <= 1 || !premises_.arithmetic.flushes) return assessment;
  const Assessment flushed = assessFlushed(element, expected, output, progress);
  return flushed.share <= 1 ? flushed : assessment;
}

Assessment Rule::judge(Index element, const Expected& expected, Value output,
                       const Progress& progress) const {
  const Assessment quick = assess(expected, output);
  return quick.share > 1 ? reconsider(element, expected, output, progress) : quick;
}

}  // namespace matlens
