#include "engine/run/report.h"

#include <algorithm>
#include <cmath>

namespace matlens {

double Timing::quantile(double fraction) const {
  if (samples.empty()) return 0;
  std::vector<double> sorted = samples;
  std::ranges::sort(sorted);
  const double position = fraction * static_cast<double>(sorted.size() - 1);
  const auto below = static_cast<size_t>(position);
  return std::lerp(sorted[below], sorted[std::min(below + 1, sorted.size() - 1)],
                   position - static_cast<double>(below));
}

double Timing::spread() const {
  return median() > 0 ? (quantile(0.75) - quantile(0.25)) / median() : 0;
}

double Timing::billionsPerSecond(double amount) const {
  return median() > 0 ? amount / median() / 1e9 : 0;
}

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
