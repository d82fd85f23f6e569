#include "engine/verify/explanations/explanation.h"

#include <algorithm>

namespace matlens {

using Explain = Findings(const Evidence&);
Explain explainLowerPrecision, explainNarrowSums, explainIndexLimit, explainActivation,
    explainBlanks, explainVanishedInputs, explainKnownFaults, explainNans, explainTerms,
    explainPartners, explainFactor, explainOffset, explainIsolated, explainEdge;

namespace {

using enum Explanation::Kind;

/// The simplest first. A replay that gives the very values of a lower precision beats every fault.
/// NaN says less than a fault that predicts where it stands; zeros say more.
constexpr auto explanations = std::to_array<Explanation>({
    {Arithmetic, explainLowerPrecision},
    {Arithmetic, explainNarrowSums},
    {Fault, explainIndexLimit},
    {Fault, explainActivation},
    {Fault, explainBlanks},
    {Arithmetic, explainVanishedInputs},
    {Fault, explainKnownFaults},
    {Fault, explainNans},
    {Structure, explainTerms},
    {Fault, explainPartners},
    {Structure, explainFactor},
    {Fault, explainOffset},
    {Fault, explainIsolated},
    {Fault, explainEdge},
});

}  // namespace

Grade Finding::grade() const {
  const bool lower = cause == Cause::NarrowInputs || cause == Cause::NarrowAccumulator ||
                     cause == Cause::StoreRounding;
  return lower ? Grade::Imprecise : Grade::Fail;
}

Findings explain(const Evidence& evidence, bool withPrecisions) {
  Findings all;
  if (!evidence.region && evidence.suspects.empty()) return all;
  for (const auto& [kind, run] : explanations) {
    if (kind == Arithmetic ? !withPrecisions : kind == Fault && !evidence.region) continue;
    if (evidence.progress.cancelled()) break;
    std::ranges::move(run(evidence), std::back_inserter(all));
  }
  std::ranges::stable_sort(all, {}, &Finding::fit);
  return all;
}

Findings replayed(const Evidence& evidence, Fit fit, Cause cause, const std::string& message) {
  if (fit == Fit::None) return {};
  const std::string rider =
      fit == Fit::Rough ? " It fits only roughly, as with a lower precision too."
      : fit == Fit::Partial
          ? fmt::format(" That holds only within {}.",
                        describeBox(evidence.region->box, evidence.output.shape()))
          : "";
  return {{cause, fit, message + rider}};
}

}  // namespace matlens
