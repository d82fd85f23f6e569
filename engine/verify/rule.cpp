#include "engine/verify/rule.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "engine/verify/replay.h"

namespace matlens {
namespace {

constexpr double infinity = std::numeric_limits<double>::infinity();
constexpr Assessment mismatch{infinity, 0, infinity};

bool isFinite(Value value) { return std::isfinite(value.real()) && std::isfinite(value.imag()); }
bool isWhole(double value) { return value == std::trunc(value); }

bool isWhole(const Tensor& tensor) {
  constexpr Index chunk = 256;
  std::array<double, 2 * chunk> parts{};
  for (Index first = 0; first < tensor.size(); first += chunk) {
    tensor.read(first, 1, std::min(chunk, tensor.size() - first), parts.data());
    if (!std::ranges::all_of(parts, [](double part) { return isWhole(part); })) return false;
  }
  return true;
}

/// Σ|a·b| can overflow where the sum does not, and an infinite allowance would pass anything.
double finite(double value) { return std::min(value, std::numeric_limits<double>::max()); }

}  // namespace

bool hasIntegerData(const Reference& reference) {
  const Problem& problem = reference.problem();
  const Value beta = problem.readsAddend() ? problem.beta : 0;
  const auto& [a, b, addend] = reference.operands();
  return isWhole(problem.alpha.real()) && isWhole(problem.alpha.imag()) && isWhole(beta.real()) &&
         isWhole(beta.imag()) && isWhole(a) && isWhole(b) && isWhole(addend);
}

Rule::Rule(const Reference& reference, bool integerData, DType outputType, Arithmetic arithmetic)
    : reference_(reference),
      integerData_(integerData),
      outputType_(outputType),
      output_(traits(outputType).precision),
      complex_(isComplex(reference.problem().dtype)),
      alpha_(std::abs(reference.problem().alpha.real()) +
             std::abs(reference.problem().alpha.imag())),
      terms_(static_cast<double>(reference.termCount())) {
  const Precision& sums = traits(traits(reference.problem().dtype).accumulator).precision;
  largestSum_ = sums.largest();
  roundoff_ = sums.unitRoundoff() * (arithmetic.truncates ? 4 : 1);
  exactLimit_ = 1 / roundoff_;
  perPeak_ =
      4 * roundoff_ * std::sqrt(terms_) + (arithmetic.truncates ? terms_ * sums.unitRoundoff() : 0);
  underflow_ = terms_ * std::max(alpha_, 1.0) * sums.ulp(0);
}

double Rule::magnitude(const Expected& expected) const {
  return finite(alpha_ * finite(expected.magnitude) + sizeOf(expected.addend));
}

/// Adds the roundings outside the running sum, and keeps within the bound that holds for any order.
double Rule::bounded(const Expected& expected, double sumError) const {
  const double unit = roundoff_ * magnitude(expected);
  const double likely = alpha_ * sumError + perPeak_ * sizeOf(expected.addend) + 4 * unit;
  return std::min(likely, (terms_ + 4) * unit) + underflow_ +
         outputUlp(expected) * (complex_ ? 2 : 1);
}

double Rule::allowance(const Expected& expected) const {
  return bounded(expected, perPeak_ * finite(expected.peak));
}

bool Rule::isExact(const Expected& expected) const {
  return integerData_ && std::max(expected.magnitude, magnitude(expected)) < exactLimit_;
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
    allowed =
        error == 0 || output == roundTo(outputType_, expected.value) ? outputUlp(expected) : 0;
  }
  return {error, allowed, error / allowed};
}

Assessment Rule::reconsider(Index element, const Expected& expected, Value output,
                            const Progress& progress) const {
  Assessment assessment = assess(expected, output);
  if (!isFinite(expected.value)) {
    if (referenceOverflowed(reference_, element, expected, output, progress))
      return {.overflow = true};
  } else if (!isExact(expected) && assessment.error <= bounded(expected, finite(infinity))) {
    const double replayed =
        bounded(expected, finite(replayedAllowance(reference_, element, progress)));
    assessment.allowance = std::max(assessment.allowance, replayed);
    assessment.share = assessment.error / assessment.allowance;
  }
  return assessment;
}

}  // namespace matlens
