#include "engine/verify/tally.h"

#include <cstdlib>

#include "engine/core/text.h"
#include "engine/verify/second_look.h"

namespace matlens {
namespace {

/// Once a task has confirmed this many wrong elements, it counts the rest by the usual tolerance.
constexpr Index mostConfirmations = 4;

void merge(const Counts& counts, Counts& all) {
  all.strained.merge(counts.strained);
  all.telling.merge(counts.telling);
  const Verdict& part = counts.verdict;
  Verdict& whole = all.verdict;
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

/// One task's share of a tally.
class Counter {
 public:
  explicit Counter(const Tally& tally)
      : tally_(tally),
        counts_{.strained = tally.strained.successor(), .telling = tally.telling.successor()} {}

  void addRow(Index first, std::span<const Expected> row) {
    const bool complex = isComplex(tally_.output.dtype());
    std::array<double, 2 * Reference::tileSize> parts;  // NOLINT(*-member-init): read fills it.
    tally_.output.read(first, 1, std::ssize(row), parts.data());
    tally_.rule.assessRow(row, parts.data(), complex, assessments_.data());
    const auto* earlier = reinterpret_cast<const ErrorLevel*>(tally_.earlierLevels.get());
    for (Index j = 0; j < std::ssize(row); ++j) {
      const Value value = complex ? Value(parts[2 * j], parts[2 * j + 1]) : Value(parts[j]);
      Assessment& assessment = assessments_[j];
      if (assessment.share > 1 && earlier != nullptr && earlier[first + j] <= limitLevel)
        assessment = {.error = assessment.error, .allowance = assessment.error, .share = 1};
      if (assessment.share > 1 && patience_ > 0) {
        doubts_.push_back({first + j, row[j], value, assessment});
      } else {
        record(first + j, row[j], value, assessment);
      }
    }
  }

  void finishTile(const Tile& tile, const Progress& progress) {
    reconsider(tally_.rule, tile, doubts_, patience_, progress);
    for (const Sample& one : doubts_) record(one.element, one.expected, one.output, one.assessment);
    doubts_.clear();
  }

  const Counts& counts() const { return counts_; }

 private:
  [[gnu::always_inline]] void record(Index element, const Expected& expected, Value output,
                                     const Assessment& assessment) {
    Verdict& verdict = counts_.verdict;
    const ErrorLevel level = levelOf(assessment.share);
    ++verdict.elements;
    ++verdict.histogram[level];
    if (tally_.everyLevel || level > limitLevel) tally_.levelData()[element] = level;
    verdict.beyond += level > limitLevel ? 1 : 0;
    verdict.overflowed += assessment.overflow ? 1 : 0;
    if (assessment.share > 0) verdict.share.include(assessment.share, element);
    if (const double gap = assessment.range.gap(); gap > -assessment.tolerance) {
      const auto offer = [&](Shortlist& list, double key) {
        if (list.admits(key)) list.add(key, {element, expected, output, assessment});
      };
      // Multiples of the golden ratio spread evenly over any stretch of elements.
      offer(counts_.telling,
            static_cast<double>(static_cast<std::uint64_t>(element) * 0x9e3779b97f4a7c15 >> 11));
      if (gap > 0) offer(counts_.strained, gap / assessment.tolerance);
    }
    if (assessment.error == 0) return;
    verdict.absolute.include(assessment.error, element);
    // Multiplying first spares nearly every element two divisions.
    const double size = sizeOf(expected.value);
    if (size > 0 && !(assessment.error < verdict.relative.value * size * 0.999))
      verdict.relative.include(assessment.error / size, element);
    if (!(assessment.error < verdict.ulps.value * size * unitRoundoff_ * 0.999))
      verdict.ulps.include(assessment.error / tally_.rule.outputUlp(expected), element);
  }

  const Tally& tally_;
  Counts counts_;
  std::array<Assessment, Reference::tileSize> assessments_;
  double unitRoundoff_ = tally_.rule.method().store.precision.unitRoundoff();
  Samples doubts_;
  Index patience_ = mostConfirmations;
};

}  // namespace

void Shortlist::add(double key, const Sample& sample) {
  // Constant data gives one key again and again, and one such sample is as good as all.
  if (!entries_.empty() && entries_.back().first == key &&
      entries_.back().second.element < sample.element &&
      entries_.back().second.output == sample.output)
    return;
  entries_.emplace_back(key, sample);
  if (entries_.size() >= 2 * size_) trim();
}

void Shortlist::trim() {
  std::vector<std::tuple<double, Index, size_t>> order;
  for (const auto& [key, sample] : entries_) order.emplace_back(-key, sample.element, order.size());
  std::ranges::sort(order);
  order.resize(std::min(order.size(), size_));
  std::vector<std::pair<double, Sample>> kept;
  kept.reserve(2 * size_);
  for (const auto& place : order) kept.push_back(entries_[std::get<2>(place)]);
  entries_ = std::move(kept);
  if (entries_.size() == size_) least_ = entries_.back().first;
}

void Shortlist::merge(const Shortlist& other) {
  entries_.insert(entries_.end(), other.entries_.begin(), other.entries_.end());
  if (entries_.size() >= 2 * size_) trim();
}

Shortlist Shortlist::successor() const {
  Shortlist next(size_);
  next.least_ = least_;
  return next;
}

Samples Shortlist::samples() const {
  Shortlist sorted = *this;
  sorted.trim();
  Samples samples;
  for (const auto& [key, sample] : sorted.entries_) samples.push_back(sample);
  return samples;
}

Result<Tally> Tally::start(Rule rule, Tensor output, bool everyLevel) {
  std::shared_ptr<std::byte> levels(static_cast<std::byte*>(std::calloc(output.size() + 1, 1)),
                                    std::free);
  if (!levels)
    return fail(ErrorCode::Limit, "The system refused {} of memory.",
                formatBytes(static_cast<double>(output.size())));
  return Tally{{}, std::move(rule), std::move(output), std::move(levels), everyLevel};
}

Result<void> countErrors(const Reference& reference, std::span<Tally* const> tallies,
                         const Tensor* values, int threads, Progress& progress) {
  std::mutex mutex;
  return reference.forEachTask(threads, progress, [&](std::span<const Tile> tiles) {
    std::unique_lock lock(mutex);
    std::vector<Counter> counters;
    for (const Tally* tally : tallies) counters.emplace_back(*tally);
    lock.unlock();
    TileSums sums(reference);
    for (const Tile& tile : tiles) {
      sums.compute(tile, progress);
      if (progress.cancelled()) return;
      for (Index i = 0; i < tile.rows; ++i) {
        const std::span<const Expected> row = sums.row(i);
        for (Counter& counter : counters) counter.addRow(sums.firstOfRow(), row);
        if (values != nullptr) sums.storeRow(*values);
      }
      for (Counter& counter : counters) counter.finishTile(tile, progress);
    }
    lock.lock();
    for (size_t i = 0; i < tallies.size(); ++i) merge(counters[i].counts(), *tallies[i]);
  });
}

Result<Tally> recount(const Tally& tally, const Method& method, int threads, Progress& progress) {
  MATLENS_TRY(Tally again, Tally::start(tally.rule.with(method), tally.output, tally.everyLevel));
  if (method.partly) again.earlierLevels = tally.levels;
  MATLENS_CHECK(
      countErrors(again.rule.reference(), std::array{&again}, nullptr, threads, progress));
  return again;
}

}  // namespace matlens
