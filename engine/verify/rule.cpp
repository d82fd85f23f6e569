#include "engine/verify/rule.h"

#include <algorithm>
#include <cmath>
#include <limits>

namespace matlens {
namespace {

using enum Rounding::Mode;

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr Assessment mismatch{infinity, 0, infinity};

bool isFinite(Value value) { return std::isfinite(value.real()) && std::isfinite(value.imag()); }

/// Σ|a·b| can overflow where the sum does not, and an infinite allowance would pass anything.
double finite(double value) { return std::min(value, std::numeric_limits<double>::max()); }

/// Turns a range of results into that of the numbers which round into it.
void undo(const Rounding& rounding, double& low, double& high) {
  // The step that follows was worked out in float32, and may have divided for a product.
  constexpr double slack = 0x1p-22;
  low = rounding.with(Up).apply(low - slack * std::abs(low));
  high = rounding.with(Down).apply(high + slack * std::abs(high));
  low -= rounding.reach(low).first;
  high += rounding.reach(high).second;
}

}  // namespace

Rule::Rule(std::shared_ptr<const Oracle> oracle, Method method, double quantum)
    : Rule(Reference(std::move(oracle)), std::move(method), quantum) {}

Rule Rule::with(Method method) const { return {reference_, std::move(method), quantum_}; }

Rule::Rule(const Reference& reference, Method method, double quantum)
    : reference_(reference.with(method.variation)),
      method_(std::move(method)),
      quantum_(quantum),
      complex_(isComplex(oracle().dtype)),
      alpha_(std::abs(reference_.epilogue().alpha.real()) +
             std::abs(reference_.epilogue().alpha.imag())),
      terms_(static_cast<double>(oracle().termCount())) {
  const Precision& sums = traits(method_.sums).precision;
  const double unit = sums.unitRoundoff();
  if (hasNarrowSums()) {
    // A quarter of the usual margin, or zeros would fit. The second look grants what is missing.
    roundoff_ = unit;
    perPeak_ = unit * (std::sqrt(terms_) + 2);
    perMagnitude_ = 4 * traits(DType::F32).precision.unitRoundoff();
  } else {
    // A cut loses up to twice as much as a rounding, and both the terms and their sum are cut.
    roundoff_ = unit * (method_.cuts > 0 ? 4 : 1);
    perPeak_ = 4 * roundoff_ * std::sqrt(terms_) + method_.cuts * terms_ * unit;
    perMagnitude_ = 4 * roundoff_;
  }
  underflow_ = terms_ * std::max(alpha_, 1.0) * sums.ulp(0);
  const Variation& variation = method_.variation;
  const bool scaled = variation.alpha || variation.beta;
  if (!scaled && quantum_ >= std::ldexp(1.0, sums.minExponent)) exactLimit_ = quantum_ / roundoff_;
}

double Rule::magnitude(const Expected& expected) const {
  return finite(alpha_ * finite(expected.magnitude) + sizeOf(expected.addend));
}

double Rule::tolerance(const Expected& expected, double ofSum) const {
  const double size = magnitude(expected);
  const double likely =
      alpha_ * finite(ofSum) + perPeak_ * sizeOf(expected.addend) + perMagnitude_ * size;
  double lost = underflow_;
  if (method_.flushesSums) {
    // Terms near the smallest normal number may all vanish; larger ones only where sums cancel.
    const double step = 2 * std::ldexp(1.0, traits(method_.sums).precision.minExponent);
    const double steps = expected.magnitude < 2 * step * terms_ ? terms_ : 2 * std::sqrt(terms_);
    lost += std::min(size, (steps * alpha_ + 1) * step);
  }
  return std::min(likely, (terms_ + 4) * roundoff_ * std::max(method_.cuts, 1) * size) + lost +
         expected.printed;
}

bool Rule::isExact(const Expected& expected) const {
  return exactLimit_ > 0 && expected.printed == 0 && magnitude(expected) < exactLimit_;
}

ErrorRange Rule::rangeThroughEpilogue(const Expected& expected, double low, double high) const {
  const double addend = expected.addend.real();
  // What is not known of C must count before the product snaps to its grid.
  const double slack = 0x1p-23 * std::max(std::abs(low), std::abs(addend)) + expected.printed;
  low -= addend + slack;
  high -= addend - slack;
  if (method_.ofProduct) undo(*method_.ofProduct, low, high);
  if (const double alpha = reference_.epilogue().alpha.real(); method_.ofSum && alpha != 0) {
    std::tie(low, high) = std::pair<double, double>(std::minmax(low / alpha, high / alpha));
    undo(*method_.ofSum, low, high);
    std::tie(low, high) = std::pair<double, double>(std::minmax(low * alpha, high * alpha));
  }
  return {(low + high) / 2 - (expected.value.real() - addend), std::abs(high - low) / 2};
}

ErrorRange Rule::rangeOf(const Expected& expected, Value output) const {
  const Rounding& store = method_.store;
  const double unprinted = method_.fromText ? method_.printedOutput.errorAt(output) : 0;
  if (complex_ || output.imag() != 0) {
    // Half a step in each part, and as much again for digits that were never rounded to the type.
    const double steps = (method_.fromText ? 2 : 1) * std::sqrt(0.5);
    return {expected.errorOf(output), steps * store.precision.ulp(sizeOf(output)) + unprinted};
  }
  double low = output.real(), high = low;
  if (method_.fromText) {
    const double largest = store.precision.largest();
    low = std::clamp(store.apply(low - unprinted), -largest, largest);
    high = std::clamp(store.apply(high + unprinted), -largest, largest);
  }
  const auto [below, above] = store.reach(low);
  const double beyond = low == high ? above : high - low + store.reach(high).second;
  if (method_.ofSum || method_.ofProduct)
    return rangeThroughEpilogue(expected, low - below, low + beyond);
  return {expected.errorOf(low) + (beyond - below) / 2, (beyond + below) / 2};
}

bool Rule::mayOverflowTo(const Expected& expected, Value output) const {
  const double slack = isExact(expected) ? 0 : tolerance(expected, perPeak_ * expected.peak);
  const double addend = expected.addend.real();
  // An addend that is nearly the largest number, as in a mask, takes more than rounding to tip
  // over.
  const double ofSum = std::min(slack, alpha_ * expected.magnitude);
  const auto storeOverflows = [&](double value, double stored) {
    return std::isinf(stored) &&
           method_.store.precision.round(value + std::copysign(ofSum, stored)) == stored;
  };
  if (storeOverflows(expected.value.real(), output.real()) ||
      storeOverflows(expected.value.imag(), output.imag()))
    return true;

  const Precision& sums = traits(method_.sums).precision;
  const double most = std::abs(expected.oneSided);
  if (complex_)
    return std::isinf(sums.round(std::max(alpha_, 1.0) * most + sizeOf(expected.addend)));
  const double alpha = reference_.epilogue().alpha.real();
  const double sum = (expected.value.real() - addend) / alpha;
  const auto reaches = [&](double side) {
    const double far = side * alpha * expected.oneSided >= 0 ? most : expected.magnitude - most;
    const auto tips = [&](const std::optional<Rounding>& step, double value) {
      return step && step->apply(value) == infinity;
    };
    // Where Σ|a·b| itself overflows, its parts are not known.
    return !std::isfinite(expected.magnitude) ||
           sums.round((std::max(alpha_, 1.0) * far) * (1 + perPeak_) +
                      std::max(side * addend, 0.0)) == infinity ||
           tips(method_.ofSum, side * std::copysign(1.0, alpha) * sum + ofSum / alpha_) ||
           tips(method_.ofProduct, side * alpha * sum + ofSum);
  };
  if (!std::isnan(output.real())) return reaches(std::copysign(1.0, output.real()));
  return alpha == 0 ? reaches(1) || reaches(-1) : reaches(1) && reaches(-1);
}

Assessment Rule::assess(const Expected& expected, Value output, double granted) const {
  if (!isFinite(expected.value)) {
    const bool same = complex_                            ? !isFinite(output)
                      : std::isnan(expected.value.real()) ? std::isnan(output.real())
                                                          : output == expected.value;
    return same ? Assessment() : mismatch;
  }
  if (!isFinite(output))
    return mayOverflowTo(expected, output) ? Assessment{.overflow = true} : mismatch;

  const Rounding& store = method_.store;
  if (store.flushes && output != 0.0 && sizeOf(output) < store.smallestNormal()) return mismatch;

  const bool exact = isExact(expected);
  Assessment seen{.error = sizeOf(expected.errorOf(output)),
                  .range = rangeOf(expected, output),
                  .tolerance = exact ? 0 : std::max(usualTolerance(expected), granted)};
  seen.allowance = seen.range.radius + seen.tolerance;
  const double distance = sizeOf(seen.range.centre);
  seen.share = distance <= seen.allowance && seen.error == 0 ? 0 : distance / seen.allowance;
  // An exact sum leaves no doubt which way a tie goes.
  if (exact && seen.error != 0 && seen.share <= 1 && !method_.fromText && !method_.ofSum &&
      !method_.ofProduct && output != store.apply(expected.value))
    seen.share = std::nextafter(1.0, 2.0);
  return seen;
}

[[gnu::flatten]] void Rule::assessRow(std::span<const Expected> row, const double* parts,
                                      bool complex, Assessment* assessments) const {
  for (size_t j = 0; j < row.size(); ++j)
    assessments[j] =
        assess(row[j], complex ? Value(parts[2 * j], parts[2 * j + 1]) : Value(parts[j]));
}

}  // namespace matlens
