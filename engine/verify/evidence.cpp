#include "engine/verify/evidence.h"

#include <algorithm>

#include "engine/verify/second_look.h"

namespace matlens {
namespace {

/// Errors that are barely beyond rounding fit anything.
bool isClear(const Sample& sample) {
  const Assessment& seen = sample.assessment;
  return !(seen.share < 3) || (seen.tolerance == 0 && seen.range.gap() > 0);
}

}  // namespace

Expected shifted(Expected expected, Value error) {
  using Wide = std::complex<long double>;
  const Wide value = Wide(expected.value) + Wide(expected.remainder) + Wide(error);
  expected.value = Value(value);
  expected.remainder = Value(value - Wide(expected.value));
  return expected;
}

Evidence::Evidence(const Tally& tally, const Methods& allMethods, const Progress& job)
    : rule(tally.rule), output(tally.output), methods(allMethods), progress(job) {
  // Each sample's terms are read several times, and 48 are enough to rule out chance.
  const Index affordable = std::max<Index>((Index{1} << 21) / (rule.oracle().termCount() + 1), 48);
  telling = distinct(tally.telling.samples(), affordable);
  if (tally.verdict.beyond == 0) {
    suspects = distinct(tally.strained.samples(), affordable / 2);
    return;
  }

  const ErrorLevel* levels = tally.levelData();
  const Index worst = tally.verdict.share.element;
  region = locateErrors(rule.oracle().grid, levels, progress);
  const auto collect = [&](Index first, Index end, bool wanted, Samples& samples) {
    Index next = first;
    for (const Index start : spreadOver(first, end, 32, rule.oracle().termCount())) {
      next = std::find_if(levels + std::max(start, next), levels + end,
                          [&](ErrorLevel level) { return (level > limitLevel) == wanted; }) -
             levels;
      if (next == end || progress.cancelled()) return;
      // Past the first few, the tally counted wrong elements without a second look.
      const Sample sample =
          reconsidered(rule, takeSample(rule, output, next++, progress), progress);
      if (sample.element != worst && sample.isWrong() == wanted) samples.push_back(sample);
    }
  };
  wrong.push_back(takeSample(rule, output, worst, progress));
  collect(region->first, region->last + 1, true, wrong);
  collect(0, output.size(), false, right);
  suspects = distinct(wrong);

  const auto count = static_cast<double>(suspects.size());
  Value mean;
  double square = 0;
  for (const Sample& sample : suspects) {
    mean += sample.error() / count;
    square += std::norm(sample.error()) / count;
    // Small whole numbers match by chance far more often than their allowance suggests.
    bits_ += std::clamp(std::log2(sample.assessment.share), 0.0,
                        sample.assessment.tolerance == 0 ? 4.0 : 16.0);
  }
  // A third of the errors' spread, or where they are all alike, a little of their size.
  if (count >= 8)
    leeway_ = std::max(std::abs(mean) / 32, std::sqrt(std::max(square - std::norm(mean), 0.0)) / 3);
}

bool Evidence::isBlank() const {
  return region && std::ranges::all_of(joined(wrong, right),
                                       [](const Sample& one) { return one.output == 0.0; });
}

/// How far an output is from a prediction, beyond rounding. At most 0 where they match.
double Evidence::excess(const Expected& predicted, const Sample& sample) const {
  const Assessment seen = rule.assess(predicted, sample.output);
  if (seen.allowance == 0) return seen.share <= 1 ? 0 : seen.error;
  // A faulty kernel sums other terms in another order, and may round its epilogue step by step.
  const double steps = std::min(2 * seen.range.radius, sample.assessment.error / 16);
  return seen.range.gap() - 2 * rule.usualTolerance(predicted) - steps;
}

Fit Evidence::fitOf(const Predictor& predict) const {
  bool exact = true, mendsClearError = false;
  size_t known = 0, mended = 0;
  for (const Sample& sample : wrong) {
    const auto predicted = progress.cancelled() ? std::nullopt : predict(sample);
    if (!predicted) continue;
    const double beyond = excess(*predicted, sample);
    if (beyond > leeway_) return Fit::None;
    exact &= beyond <= 0;
    const bool mends = !sample.isFinite() || !(rule.assess(*predicted, sample.output).range.gap() >
                                               sample.assessment.range.gap() / 2);
    mendsClearError |= mends && isClear(sample);
    mended += mends ? 1 : 0;
    ++known;
  }
  // Errors in the last place take numbers to be believed.
  const bool mendsMany = exact && suspects.size() >= 8 && 8 * mended >= 7 * known;
  if (!(mendsClearError || mendsMany) || 4 * known < wrong.size()) return Fit::None;
  for (const Sample& sample : right) {
    const auto predicted = progress.cancelled() ? std::nullopt : predict(sample);
    // With 24 bits, one of the few hundred hypotheses fits by chance once in 10⁵ outputs.
    if (predicted && excess(*predicted, sample) > (exact ? sample.assessment.tolerance : leeway_))
      return exact && bits_ >= 24 && suspects.size() >= (region->isSolid() ? 3 : 16) ? Fit::Partial
                                                                                     : Fit::None;
  }
  return exact ? Fit::Exact : Fit::Rough;
}

}  // namespace matlens
