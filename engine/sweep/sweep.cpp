#include "engine/sweep/sweep.h"

#include <algorithm>
#include <map>

#include "engine/core/stopwatch.h"
#include "engine/core/text.h"
#include "engine/sweep/sweep_target.h"

namespace matlens {
namespace {

// Each hang costs the timeout, and each crash the loading of the kernel.
constexpr Index mostHangs = 3;
constexpr Index mostCrashes = 40;
constexpr size_t mostGroupsShrunk = 4;  // Later groups tend to be echoes of the first.

Result<std::vector<Case>> casesOf(const SweepRequest& request, const Scope& scope,
                                  SweepReport& report) {
  const std::vector<Case> all =
      request.given ? std::vector{*request.given} : listCases(scope, request.cases, request.seed);
  if (all.empty() || !scope.admit(all[0])) {
    return fail(ErrorCode::BadArgument,
                "No case fits the dialect, types, multiples and features that are asked for.");
  }
  for (const DType type : scope.types) {
    if (std::ranges::count(all, type, &Case::dtype) == 0) {
      report.notes.push_back(fmt::format("No case is in {}.", traits(type).longName));
    }
  }
  std::vector<Case> cases;
  for (Index i = request.shard; i < std::ssize(all); i += request.shards) cases.push_back(all[i]);
  return cases;
}

/// One fault shows as several: with K below the tile, dropped terms leave zeros, which look
/// unwritten. A diagnosis that names a cause therefore counts for more than one that names a place.
Index weightOf(const FailureGroup& group) {
  const std::string id = group.smallest.id();
  const Index weight = id == "unexplained" || id == "isolated"                   ? 1
                       : id == "unwritten" || id == "edge-tile" || id == "scale" ? 2
                                                                                 : 32;
  return weight * group.count;
}

std::vector<FailureGroup> groupFailures(const std::vector<Outcome>& outcomes) {
  // Patterned data and single elements fit too many explanations to be a good start.
  const auto preference = [](const Outcome& outcome) {
    return std::pair(outcome.sample.fill != Fill::Normal, outcome.sample.work());
  };
  std::map<std::string, FailureGroup> byId;
  for (const Outcome& outcome : outcomes) {
    if (!outcome.failed()) continue;
    FailureGroup& group = byId[outcome.id()];
    if (group.count++ == 0 || preference(outcome) < preference(group.smallest))
      group.smallest = outcome;
  }
  std::vector<FailureGroup> groups;
  for (auto& [id, group] : byId) groups.push_back(std::move(group));
  std::ranges::sort(groups, {}, [](const FailureGroup& group) {
    return std::pair(-weightOf(group), group.smallest.id());
  });
  return groups;
}

Result<void> shrinkGroup(FailureGroup& group, SweepTarget& target) {
  const std::string id = group.smallest.id();
  const auto repeats = [&](const Outcome& outcome) {
    return outcome.failed() && outcome.id() == id;
  };
  Outcome latest = group.smallest;
  target.setHurried(id == "hang");
  MATLENS_TRY(const Case smallest,
              shrink(latest.sample, target.scope(), [&](const Case& sample) -> Result<bool> {
                MATLENS_TRY(Outcome outcome, target.run(sample));
                if (!repeats(outcome)) return false;
                latest = std::move(outcome);
                return true;
              }));
  target.setHurried(false);
  if (id == "hang" && smallest != group.smallest.sample) {
    MATLENS_TRY(latest, target.run(smallest));  // With all the time that it is allowed.
  }
  if (repeats(latest)) group.smallest = latest;
  return {};
}

std::string patternOf(const std::vector<Outcome>& outcomes) {
  std::vector<Case> failing, passing;
  for (const Outcome& outcome : outcomes) {
    if (outcome.grade) (outcome.failed() ? failing : passing).push_back(outcome.sample);
  }
  return describePattern(failing, passing);
}

Result<void> runCases(const std::vector<Case>& cases, SweepTarget& target, Progress& progress,
                      const SweepObserver& observer, SweepReport& report) {
  std::map<std::string, Index> counts;
  std::string stopped;
  progress.begin("Sweeping");
  for (const Case& sample : cases) {
    Outcome outcome{sample, target.scope().admit(sample).value(), {}, stopped};
    if (stopped.empty()) {
      MATLENS_TRY(outcome, target.run(sample));
    }
    if (outcome.failed()) ++counts[outcome.id()];
    if (counts["hang"] == mostHangs || counts["crash"] == mostCrashes) {
      stopped =
          fmt::format("The sweep stopped after {} hangs or {} crashes.", mostHangs, mostCrashes);
    }
    if (observer.finished) observer.finished(outcome);
    report.outcomes.push_back(std::move(outcome));
    progress.setFraction(static_cast<double>(report.outcomes.size()) /
                         static_cast<double>(cases.size()));
  }
  return {};
}

void noteSkipped(SweepReport& report) {
  constexpr size_t mostReasons = 4;  // A kernel's message may differ for every case.
  std::map<std::string, Index> reasons;
  for (const Outcome& outcome : report.outcomes) {
    if (outcome.grade) continue;
    if (reasons.size() < mostReasons || reasons.contains(outcome.message))
      ++reasons[outcome.message];
  }
  for (const auto& [reason, count] : reasons) {
    report.notes.push_back(fmt::format("{} skipped: {}", countOf(count, "case"), reason));
  }
}

}  // namespace

Index SweepReport::failed() const { return std::ranges::count_if(outcomes, &Outcome::failed); }

Index SweepReport::skipped() const {
  return std::ranges::count_if(outcomes, [](const Outcome& outcome) { return !outcome.grade; });
}

Result<SweepReport> runSweep(const SweepRequest& request, Progress& progress,
                             const SweepObserver& observer) {
  const Stopwatch stopwatch;
  SweepTarget target(request, progress);
  SweepReport report;
  progress.begin("Loading");
  MATLENS_CHECK(target.open(report));
  MATLENS_TRY(const std::vector<Case> cases, casesOf(request, target.scope(), report));
  if (observer.planned) observer.planned(cases);
  MATLENS_CHECK(runCases(cases, target, progress, observer, report));
  if (!cases.empty() && report.skipped() == std::ssize(cases)) {
    return fail(ErrorCode::Unavailable, "Every case was skipped. {}", report.outcomes[0].message);
  }
  noteSkipped(report);

  progress.begin("Shrinking");
  report.pattern = patternOf(report.outcomes);
  report.groups = groupFailures(report.outcomes);
  const size_t shrunk = std::min(report.groups.size(), mostGroupsShrunk);
  for (size_t i = 0; i < shrunk; ++i) {
    progress.setFraction(static_cast<double>(i) / static_cast<double>(shrunk));
    MATLENS_CHECK(shrinkGroup(report.groups[i], target));
  }
  report.seconds = stopwatch.seconds();
  return report;
}

}  // namespace matlens
