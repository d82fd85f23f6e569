#include "engine/verify/tally.h"

#include <cstdlib>

#include "engine/core/text.h"

namespace matlens {
namespace {

/// A second look costs about ten naive sums. Once a task has confirmed this many wrong elements the
/// grade is settled, and it counts the rest by the quick allowance.
constexpr Index mostConfirmations = 4;

void merge(const Verdict& part, Verdict& whole) {
  whole.elements += part.elements;
  whole.beyond += part.beyond;
  whole.overflowed += part.overflowed;
  for (const auto measure :
       {&Verdict::absolute, &Verdict::relative, &Verdict::ulps, &Verdict::share}) {
    if ((part.*measure).element >= 0)
      (whole.*measure).include((part.*measure).value, (part.*measure).element);
  }
  for (size_t level = 0; level < whole.histogram.size(); ++level)
    whole.histogram[level] += part.histogram[level];
}

void judgeRow(const Tally& tally, Index first, std::span<const Expected> row,
              const Progress& progress, Verdict& verdict) {
  const Rule& rule = tally.rule;
  const bool complex = isComplex(tally.output.dtype());
  std::array<double, 2 * Reference::tileSize> parts;  // NOLINT(*-member-init): read fills it.
  tally.output.read(first, 1, std::ssize(row), parts.data());
  for (Index j = 0; j < std::ssize(row); ++j) {
    const Index element = first + j;
    const Expected& expected = row[j];
    const Value value = complex ? Value(parts[2 * j], parts[2 * j + 1]) : Value(parts[j]);
    Assessment assessment = rule.assess(expected, value);
    if (assessment.share > 1 && verdict.beyond < mostConfirmations) {
      assessment = rule.reconsider(element, expected, value, progress);
    }
    const ErrorLevel level = levelOf(assessment.share);
    ++verdict.histogram[level];
    if (tally.everyLevel || level > limitLevel) tally.levelData()[element] = level;
    verdict.beyond += level > limitLevel ? 1 : 0;
    verdict.overflowed += assessment.overflow ? 1 : 0;
    if (assessment.error == 0) continue;
    verdict.share.include(assessment.share, element);
    verdict.absolute.include(assessment.error, element);
    // Multiplying first spares nearly every element two divisions.
    const auto includeRatio = [&](Extreme& extreme, double unit) {
      if (unit > 0 && !(assessment.error < extreme.value * unit * 0.999))
        extreme.include(assessment.error / unit, element);
    };
    includeRatio(verdict.ulps, rule.outputUlp(expected));
    includeRatio(verdict.relative, sizeOf(expected.value));
  }
  verdict.elements += std::ssize(row);
}

}  // namespace

Result<Tally> Tally::start(Rule rule, Tensor output, bool everyLevel) {
  std::shared_ptr<std::byte> levels(static_cast<std::byte*>(std::calloc(output.size() + 1, 1)),
                                    std::free);
  if (!levels)
    return fail(ErrorCode::Limit, "The system refused {} of memory.",
                formatBytes(static_cast<double>(output.size())));
  return Tally{std::move(rule), std::move(output), std::move(levels), everyLevel};
}

Result<void> countErrors(const Reference& reference, std::span<Tally* const> tallies,
                         const Tensor* values, int threads, Progress& progress) {
  std::mutex mutex;
  const auto judgeTiles = [&](Index begin, Index end) {
    std::vector<Verdict> parts(tallies.size());
    reference.computeTiles(begin, end, Reference::Detail::WithMagnitudes, progress,
                           [&](Index first, std::span<const Expected> row) {
                             for (size_t i = 0; i < tallies.size(); ++i)
                               judgeRow(*tallies[i], first, row, progress, parts[i]);
                             if (values != nullptr) storeValues(row, *values, first);
                           });
    const std::scoped_lock lock(mutex);
    for (size_t i = 0; i < tallies.size(); ++i) merge(parts[i], tallies[i]->verdict);
  };
  return forEachRange(reference.tileCount(), reference.tilesPerTask(), threads, progress,
                      judgeTiles);
}

}  // namespace matlens
