#include "engine/verify/method_fit.h"

#include <algorithm>

namespace matlens {
namespace {

Index missesOf(const Samples& samples) { return std::ranges::count_if(samples, &Sample::isWrong); }

/// Not finite ones have no residual. They count only as misses.
Samples finiteIn(const Samples& samples, const Samples& other) {
  Samples kept;
  for (size_t i = 0; i < samples.size(); ++i) {
    if (samples[i].isFinite() && other[i].isFinite()) kept.push_back(samples[i]);
  }
  return kept;
}

double misfitOf(const Rule& rule, const Samples& samples, const Samples& retaken) {
  const Residuals own(finiteIn(samples, retaken), isComplex(rule.oracle().dtype));
  return own.of(finiteIn(retaken, samples)).unbiased().energy();
}

}  // namespace

double misfitOf(const Rule& rule, const Samples& samples) {
  return misfitOf(rule, samples, samples);
}

Samples forFitting(const Rule& rule, const Samples& suspects, const Samples& others) {
  const Index each = std::clamp<Index>((Index{1} << 18) / (rule.oracle().termCount() + 1), 12, 32);
  Samples samples;
  for (const Samples* list : {&suspects, &others}) {
    const Index count = std::min(std::ssize(*list), each);
    for (Index i = 0; i < count; ++i) samples.push_back((*list)[i * std::ssize(*list) / count]);
  }
  return samples;
}

std::vector<MethodFit> fitMethods(const Rule& rule, std::span<const Method> methods,
                                  const Samples& samples, const Progress& progress, bool wholly) {
  const Index allowed = missesOf(samples) / 4;
  // Many methods share a variation, and with it their sums.
  std::vector<std::pair<Variation, std::vector<Expected>>> known(1);
  known[0].first = rule.method().variation;
  for (const Sample& sample : samples) known[0].second.push_back(sample.expected);

  std::vector<MethodFit> fits;
  for (const Method& method : methods) {
    const Rule other = rule.with(method);
    auto entry =
        std::ranges::find(known, method.variation, [](const auto& one) { return one.first; });
    if (entry == known.end()) entry = known.insert(entry, {method.variation, {}});
    std::vector<Expected>& sums = entry->second;
    MethodFit fit{method};
    for (size_t i = 0; i < samples.size() && fit.misses <= allowed; ++i) {
      const Sample& sample = samples[i];
      if (sums.size() == i) sums.push_back(other.reference().at(sample.element, progress));
      fit.samples.push_back({sample.element, sums[i], sample.output,
                             other.assess(sums[i], sample.output, sample.assessment.tolerance)});
      if (fit.samples[i].isWrong() && (sample.isWrong() || wholly || !method.partly)) ++fit.misses;
    }
    if (fit.misses > allowed) continue;
    fit.misfit = misfitOf(rule, samples, fit.samples);
    fits.push_back(std::move(fit));
  }
  return fits;
}

std::optional<MethodFit> bestFit(const Rule& rule, const Samples& samples,
                                 std::vector<MethodFit> fits) {
  // A bias is fitted too, so with fewer samples the misfit is luck.
  const bool comparable = distinct(samples).size() >= 4;
  std::optional<MethodFit> best;
  Index misses = missesOf(samples);
  double misfit = misfitOf(rule, samples);
  for (MethodFit& fit : fits) {
    if (fit.misses < misses || (fit.misses == misses && comparable && fit.misfit < misfit / 2)) {
      std::tie(misses, misfit) = std::pair(fit.misses, fit.misfit);
      best = std::move(fit);
    }
  }
  return best;
}

}  // namespace matlens
