#include "engine/report/report.h"

#include <algorithm>

namespace matlens {

bool Report::allPass() const {
  return std::ranges::all_of(
      runs, [](const Run& run) { return !run.verdict || run.verdict->grade == Grade::Pass; });
}

std::optional<double> Report::speedUp(const Run& run) const {
  const auto naive = std::ranges::find(runs, "naive", &Run::backend);
  if (naive == runs.end() || run.timing.median() <= 0) return std::nullopt;
  return naive->timing.median() / run.timing.median();
}

}  // namespace matlens
