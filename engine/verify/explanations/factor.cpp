#include <algorithm>

#include "engine/core/text.h"
#include "engine/verify/chance.h"
#include "engine/verify/explanations/lower_precision.h"
#include "engine/verify/second_look.h"

// Outputs that are the right one times a constant, or plus one.
namespace matlens {
namespace {

using Basis = std::function<Value(const Sample&)>;

Value productOf(const Sample& sample) { return sample.expected.value - sample.expected.addend; }

/// The least-squares multiple of `basis` that the errors are.
Value fitErrorsTo(const Samples& samples, const Basis& basis) {
  Value along;
  double length = 0;
  for (const Sample& sample : samples) {
    const double unit = sample.assessment.allowance + 0x1p-53 * sizeOf(sample.expected.value);
    const Value direction = basis(sample) / unit;
    along += std::conj(direction) * (sample.error() / unit);
    length += std::norm(direction);
  }
  return along / length;
}

std::string describeFactor(Value change) {
  const int digits =
      std::clamp(3 - static_cast<int>(std::floor(std::log10(sizeOf(change)))), 5, 17);
  return fmt::format(
      "The output is {} times the right product.{}", formatValue(1.0 + change, digits),
      sizeOf(change - 1.0) < 1e-2 ? " A second run that adds to the first one's output does that."
                                  : "");
}

double unitOfSums(const Rule& rule) { return traits(rule.method().sums).precision.unitRoundoff(); }

/// Whether sums that are cut toward zero, up to three times for each term, shrink these samples by
/// as much, and as evenly.
bool cuttingGives(const Evidence& evidence, const Samples& samples, double change) {
  const Rule& rule = evidence.rule;
  const auto terms = static_cast<double>(rule.oracle().termCount());
  // Three TF32 products also leave out the product of the two small halves, which is below 32·u.
  if (rule.method().sums != DType::F32 || std::abs(change) > (3 * terms + 32) * unitOfSums(rule))
    return false;
  const size_t oneSided = std::ranges::count_if(samples, [](const Sample& one) {
    return 4 * std::abs(one.expected.oneSided) > 3 * one.expected.magnitude;
  });
  if (change < 0 && (2 * oneSided > samples.size() || -change <= 32 * unitOfSums(rule)))
    return true;
  const Residuals errors = evidence.residuals(samples);
  const double unevenness = errors.unbiased().energy() / errors.energy();
  using enum SumOrder::Step;
  return std::ranges::any_of(std::array{CutSum, CutTerm}, [&](SumOrder::Step step) {
    const std::vector<ReplayedSum> sums = replayEach(rule, samples, {step}, evidence.progress);
    const Column cut =
        errors.column([&](size_t i) { return rule.reference().epilogue().alpha * sums[i].error; });
    const Column across = perpendicular(cut, errors.product());
    const double bias = dot(cut, errors.product()) / dot(errors.product(), errors.product());
    return bias * change > 0 && std::abs(change) <= 3 * std::abs(bias) + 16 * unitOfSums(rule) &&
           dot(across, across) <= std::max(0.16, 9 * unevenness) * dot(cut, cut);
  });
}

/// Whether rounding to nearest, or digits that were not printed, can move most samples by as much.
/// Repetitive data drifts by a factor.
bool roundingGives(const Evidence& evidence, const Samples& all, double change) {
  const Rule& rule = evidence.rule;
  const Samples samples = distinct(all, 9);
  const double alpha = sizeOf(rule.reference().epilogue().alpha);
  // Alpha and each step of the epilogue are rounded too.
  std::vector<double> excess;
  for (const Sample& sample : samples) {
    excess.push_back((std::abs(change) - 8 * unitOfSums(rule)) * sizeOf(productOf(sample)) -
                     sharedPrintingError(rule, sample, evidence.progress));
  }
  return std::ranges::any_of(legalOrders(rule), [&](SumOrder order) {
    if (order.cuts()) return false;
    const std::vector<ReplayedSum> sums = replayEach(rule, samples, order, evidence.progress);
    size_t covered = 0;
    for (size_t i = 0; i < samples.size(); ++i)
      covered += excess[i] <= alpha * (6 * sums[i].noise +
                                       std::max(2 * sums[i].drift, sizeOf(sums[i].error)))
                     ? 1
                     : 0;
    return 2 * covered > samples.size();
  });
}

Findings describeScaling(const Evidence& evidence, const Samples& samples, Value change, Fit fit) {
  if (change.imag() != 0 || !cuttingGives(evidence, distinct(samples, 48), change.real()))
    return replayed(evidence, fit, Cause::Scale, describeFactor(change));
  if (evidence.rule.method().cuts == 0) {
    return {
        {Cause::NarrowAccumulator, fit,
         fmt::format("{} Such a loss comes from {}.", describeFactor(change), cutSumsDiagnosis)}};
  }
  return evidence.region ? replayed(evidence, fit, Cause::Scale, describeFactor(change))
                         : Findings();
}

Findings findHiddenFactor(const Evidence& evidence, const Samples& samples, bool balanced) {
  const Residuals errors = evidence.residuals(samples);
  const double change = errors.multipleOf(errors.product());
  // A free factor stands for about a thousand fixed ones.
  if (bitsOfEvidence(errors, errors.unbiased(), balanced) < bitsNeeded(1e3) ||
      roundingGives(evidence, samples, change))
    return {};
  const Findings scaled = describeScaling(evidence, samples, change, Fit::Exact);
  // A store that truncates looks much like a factor, and is the likelier if it fits better.
  const Findings precision =
      scaled.empty() || evidence.rule.method().cause ? Findings() : fitLowerPrecision(evidence);
  return precision.empty() ? scaled : precision;
}

Findings tryFactor(const Evidence& evidence, Value change, const Basis& basis) {
  const double power = std::log2(sizeOf(1.0 + change));
  // One element is always some multiple of the right one.
  const bool telling = evidence.region->count > 1 ||
                       (evidence.right.empty() && std::abs(power - std::round(power)) < 1e-3 &&
                        sizeOf(change) > 0.25);
  if (!std::isfinite(power) || !telling || change == 0.0) return {};
  const Fit fit = evidence.fitOf([&](const Sample& sample) {
    Expected scaled = shifted(sample.expected, change * basis(sample));
    for (double* size : {&scaled.magnitude, &scaled.peak, &scaled.printed})
      *size *= std::max(sizeOf(1.0 + change), 1.0);
    return scaled;
  });
  return fit == Fit::None ? Findings() : describeScaling(evidence, evidence.suspects, change, fit);
}

}  // namespace

Findings explainFactor(const Evidence& evidence) {
  if (!evidence.region) {
    const Findings found = findHiddenFactor(evidence, evidence.telling, true);
    return found.empty() ? findHiddenFactor(evidence, distinct(evidence.suspects, 33), false)
                         : found;
  }
  if (std::ranges::all_of(evidence.suspects, [](const Sample& one) { return one.output == 0.0; }))
    return {};
  const Basis whole = [](const Sample& sample) { return sample.expected.value; };
  // Errors in the last place overstate a factor, so there the ranges of right elements count too.
  const Residuals ranges = evidence.residuals(evidence.telling);

  Findings found = evidence.isMarginal()
                       ? tryFactor(evidence, ranges.multipleOf(ranges.product()), productOf)
                       : Findings();
  for (const Basis& basis : {Basis(productOf), whole}) {
    if (found.empty()) found = tryFactor(evidence, fitErrorsTo(evidence.suspects, basis), basis);
  }
  return found;
}

Findings explainOffset(const Evidence& evidence) {
  if (evidence.suspects.size() < 3) return {};
  const Value offset = fitErrorsTo(evidence.suspects, [](const Sample&) { return 1.0; });
  const Fit fit = evidence.fitOf([&](const Sample& sample) {
    Expected moved = shifted(sample.expected, offset);
    moved.addend += offset;
    return moved;
  });
  return replayed(evidence, fit, Cause::Offset,
                  fmt::format("The output is the right product plus {}.", formatValue(offset, 5)));
}

}  // namespace matlens
