#include "engine/verify/explanations/lower_precision.h"

#include <algorithm>

#include "engine/verify/chance.h"

#include "engine/verify/method_fit.h"

// Narrowed inputs and results, flushed subnormals, and stores that do not round to nearest.
namespace matlens {
namespace {

bool isZero(const Sample& sample) { return sample.output == 0.0; }

/// Whether the errors, on the whole, make the sums smaller. Chance gives a correlation of 1/√n.
bool leansTowardZero(const Evidence& evidence) {
  const Residuals all = evidence.residuals(evidence.telling);
  const std::vector<ReplayedSum> sums =
      replayEach(evidence.rule, evidence.telling, {SumOrder::Step::CutSum}, evidence.progress);
  const Column cut = all.column(
      [&](size_t i) { return evidence.rule.reference().epilogue().alpha * sums[i].error; });
  const auto correlation = [&](const Column& other) {
    return dot(all.gaps(), other) / std::sqrt(all.energy() * dot(other, other));
  };
  return std::max(correlation(cut), -correlation(all.product())) >
         std::min(0.5, 3 / std::sqrt(static_cast<double>(cut.size())));
}

/// Those that a few elements are enough to believe in.
bool isCommon(const Method& method) {
  const auto& rounding = method.variation.a.rounding;
  return rounding == method.variation.b.rounding &&
         (!rounding || rounding->precision.digits >= traits(DType::BF16).precision.digits) &&
         (method.store.mode == Rounding::Mode::TiesToEven ||
          method.store.mode == Rounding::Mode::TowardZero);
}

/// Whether narrowed inputs account for the wrong samples, rather than the wider tolerance of the
/// tensor cores that come with them.
bool inputsMatter(const Evidence& evidence, const Samples& samples, const MethodFit& fit) {
  if (!fit.method.partly || fit.method.store != evidence.rule.method().store) return true;
  Samples before, after;
  for (size_t i = 0; i < samples.size(); ++i) {
    if (!samples[i].isWrong() || !samples[i].isFinite() || !fit.samples[i].isFinite()) continue;
    before.push_back(samples[i]);
    after.push_back(fit.samples[i]);
  }
  const Residuals own = evidence.residuals(before), other = own.of(after);
  return 2 * other.energy() <= own.energy() ||
         (distinct(before).size() >= 4 && 2 * other.unbiased().energy() <= own.unbiased().energy());
}

}  // namespace

Findings fitLowerPrecision(const Evidence& evidence) {
  const Rule& rule = evidence.rule;
  std::vector<Method> methods = evidence.methods.lowerPrecisions();
  const auto misrounded = std::ranges::count_if(
      evidence.telling, [](const Sample& one) { return one.assessment.range.gap() > 0; });
  if (std::max(std::ssize(evidence.suspects), misrounded) < 6)
    std::erase_if(methods, std::not_fn(isCommon));
  const Samples samples =
      evidence.region
          ? forFitting(rule, evidence.wrong, joined(evidence.right, distinct(evidence.telling, 16)))
          : forFitting(rule, evidence.suspects, evidence.telling);
  // Where zeros stand for any value, as in a tile that was left out, some are bound to be tiny.
  // Slight errors, too, prove little unless the right elements stay right.
  const bool wholly = std::ranges::all_of(evidence.wrong, isZero) || evidence.isMarginal();
  std::vector<MethodFit> fits = fitMethods(rule, methods, samples, evidence.progress, wholly);
  std::erase_if(fits, [&](const MethodFit& fit) { return !inputsMatter(evidence, samples, fit); });
  const auto best = bestFit(rule, samples, fits);
  if (!best || (best->method.cuts > 1 && !(evidence.region && leansTowardZero(evidence))))
    return {};
  const bool sharp = distinct(samples).size() >= 4 && best->misfit < misfitOf(rule, samples) / 2;
  // Within float16's range, it and TF32 are the same.
  const auto isTwin = [&](const MethodFit& fit) {
    Variation twin = best->method.variation;
    for (Variation::Input* input : {&twin.a, &twin.b}) {
      if (input->rounding && input->rounding->name == toTf32.name)
        input->rounding = Rounding::to(DType::F16).with(input->rounding->mode);
    }
    return twin != best->method.variation && fit.method.variation == twin &&
           fit.misses == best->misses && fit.misfit <= 2 * best->misfit;
  };
  return {{*best->method.cause,
           best->method.cuts > 1 ? Fit::Size
           : sharp               ? Fit::Sharp
                                 : Fit::Exact,
           describeMatch(best->method) +
               (std::ranges::any_of(fits, isTwin) ? " So does float16, on these values." : ""),
           best->method}};
}

Findings explainLowerPrecision(const Evidence& evidence) {
  Findings found = evidence.isBlank() ? Findings() : fitLowerPrecision(evidence);
  if (found.empty() || evidence.region) return found;
  const Samples all = distinct(joined(evidence.suspects, evidence.telling));
  const Rule lower = evidence.rule.with(*found[0].method);
  Samples retaken;
  for (const Sample& sample : all)
    retaken.push_back(retakeSample(lower, sample, evidence.progress));
  const Residuals before = evidence.residuals(all);
  const auto methods = static_cast<double>(evidence.methods.lowerPrecisions().size());
  return beatsRounding(evidence.rule, all, before, before.of(retaken), methods, true,
                       evidence.progress)
             ? found
             : Findings();
}

Findings explainVanishedInputs(const Evidence& evidence) {
  Findings found = evidence.isBlank() ? fitLowerPrecision(evidence) : Findings();
  // Any format is too narrow for some tiny data, but only a flush is likely to go unnoticed.
  std::erase_if(found, [](const Finding& one) {
    return !one.method->store.flushes &&
           !(one.method->variation.a.rounding && one.method->variation.a.rounding->flushes);
  });
  for (Finding& one : found) one.fit = Fit::Exact;
  return found;
}

}  // namespace matlens
