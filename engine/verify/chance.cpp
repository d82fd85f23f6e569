#include "engine/verify/chance.h"

#include <algorithm>

namespace matlens {

double bitsNeeded(double hypotheses) { return std::log2(1e9 * hypotheses); }

double bitsOfEvidence(const Residuals& before, const Residuals& after, bool balanced) {
  const Column gaps = before.gaps();
  const double energy = dot(gaps, gaps);
  // "Nearly all": what is left is at most a third as large.
  const double shrinking = std::log2(energy / after.energy()) / 2;
  if (!(energy > 0 && shrinking >= std::log2(3.0))) return 0;

  // A random direction in n dimensions lies within ρ of a given one with chance ρⁿ⁻¹. Only the
  // samples that carry the errors are dimensions, and none tells more than its rounding lets it.
  const auto missed = static_cast<double>(std::ssize(gaps) - std::ranges::count(gaps, 0.0));
  const double notable = std::sqrt(energy / missed) / 4;
  double bits = 0, most = 0;
  for (size_t i = 0; i < gaps.size(); ++i) {
    if (std::abs(gaps[i]) < notable) continue;
    // Mending one last place and not spoiling another are two tosses of a coin. No sample counts
    // for more than 12, so that a few alike cannot convict.
    const double resolved =
        std::clamp(std::log2(std::abs(gaps[i]) / before.radii()[i]), balanced ? 2.0 : 0.0, 12.0);
    bits += std::min(shrinking, resolved);
    most = std::max(most, std::min(shrinking, resolved));
  }
  return bits - most;
}

std::vector<ReplayedSum> replayEach(const Rule& rule, const Samples& samples, SumOrder order,
                                    const Progress& progress) {
  std::vector<ReplayedSum> sums;
  for (const Sample& sample : samples)
    sums.push_back(replay(rule, {rule.oracle().grid.siteOf(sample.element)}, order, progress)[0]);
  return sums;
}

bool beatsRounding(const Rule& rule, const Samples& samples, const Residuals& before,
                   const Residuals& after, double hypotheses, bool balanced,
                   const Progress& progress) {
  const double needed = bitsNeeded(hypotheses);
  if (bitsOfEvidence(before.unbiased(), after.unbiased(), balanced) < needed) return false;
  using enum SumOrder::Step;
  return std::ranges::all_of(std::array{Fused, CutTerm, CutSum}, [&](SumOrder::Step step) {
    const std::vector<ReplayedSum> sums = replayEach(rule, samples, {step}, progress);
    const Column errors =
        before.column([&](size_t i) { return rule.reference().epilogue().alpha * sums[i].error; });
    // The first test has settled chance. This one asks only whether the order explains as much.
    return after.unbiased(errors).energy() < before.unbiased(errors).energy() / 4;
  });
}

}  // namespace matlens
