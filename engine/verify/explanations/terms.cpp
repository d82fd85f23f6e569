#include <algorithm>
#include <bit>

#include "engine/core/text.h"
#include "engine/operations/product/faults.h"
#include "engine/verify/chance.h"
#include "engine/verify/explanations/explanation.h"

// Runs of terms that are missing from the sums, or counted twice.
namespace matlens {
namespace {

/// Longer sums are searched in groups of terms, and an element's terms must fit in memory.
constexpr Index mostGroups = 1 << 17;
constexpr Index mostTerms = 1 << 24;
/// With more runs than this, none explains enough on its own to be found.
constexpr size_t mostRuns = 8;

/// Groups [first, end), each counted `weight` times too often.
struct Run {
  Index first = 0, end = 0;
  int weight = 0;
};

/// The scaled terms of one element.
std::vector<Value> termsOf(const Evidence& evidence, const Sample& sample) {
  const Reference& reference = evidence.rule.reference();
  const Index parts = reference.oracle().parts();
  std::vector<Value> terms(reference.oracle().depth);
  for (Index part = 0; part < parts; ++part) {
    const Value unit = reference.epilogue().alpha * (part == 0 ? Value(1) : Value(0, 1));
    const std::vector<double> real = reference.termsOf(sample.element, part, evidence.progress);
    for (Index k = 0; k < std::ssize(real); ++k) terms[k >> (parts - 1)] += unit * real[k];
  }
  return terms;
}

/// Rounding may swallow a smaller term whole, so its loss proves nothing.
double grainOf(const Rule& rule, const Sample& sample) {
  const double alpha = sizeOf(rule.reference().epilogue().alpha);
  const Expected& expected = sample.expected;
  const double sums = rule.hasNarrowSums() ? expected.peak / 2 : 2 * std::abs(expected.oneSided);
  return 2 * traits(rule.method().sums).precision.unitRoundoff() *
         (alpha * sums + sizeOf(expected.addend));
}

/// Finds the runs whose terms add up to some samples' errors.
class RunSearch {
 public:
  RunSearch(const Evidence& evidence, const Samples& samples, Residuals residuals)
      : group_(static_cast<Index>(
            std::bit_ceil<std::uint64_t>(ceilDiv(evidence.rule.oracle().depth, mostGroups)))),
        groups_(ceilDiv(evidence.rule.oracle().depth, group_)),
        rest_(std::move(residuals)),
        size_(std::ssize(rest_.centres())),
        prefixes_((groups_ + 1) * size_) {
    const Column perUnit = rest_.column([](size_t) { return Value(1, 1); });
    const Index parts = evidence.rule.oracle().parts();
    for (Index i = 0; i < std::ssize(samples); ++i) {
      const double grain = grainOf(evidence.rule, samples[i]);
      const std::vector<Value> terms = termsOf(evidence, samples[i]);
      Value sum;
      for (Index k = 0; k < std::ssize(terms); ++k) {
        if (sizeOf(terms[k]) > grain) sum += terms[k] * perUnit[i * parts];
        double* prefix =
            &prefixes_[((k >> std::countr_zero<std::uint64_t>(group_)) + 1) * size_ + i * parts];
        prefix[0] = sum.real();
        if (parts == 2) prefix[1] = sum.imag();
      }
    }
  }

  /// Takes the best run, and more for as long as each explains more than chance would.
  void run(const Progress& progress) {
    while (runs_.size() < mostRuns && !progress.cancelled()) {
      const Run best = findBest();
      const Residuals after = rest_.minus(sumOf(best), best.weight);
      const double bits = static_cast<double>(size_ - 1) *
                          std::log2(rest_.unbiased().energy() / after.unbiased().energy()) / 2;
      if (best.weight == 0 || (!runs_.empty() && !(bits > std::log2(choices(best)) + 8))) return;
      runs_.push_back(best);
      rest_ = after;
      if (rest_.energy() == 0) return;
    }
  }

  const Residuals& rest() const { return rest_; }
  /// In how many directions the terms differ from the first run. Few if the data is smooth or of
  /// low rank, and then some run is bound to resemble any smooth error.
  double dimensions() const {
    const Run& run = runs_.front();
    const Column own = perpendicular(sumOf(run), rest_.product());
    double shared = 0, count = 0;
    for (const Index k : spreadOver(0, groups_, 32, 1)) {
      const Column other = perpendicular(sumOf({k, k + 1}), rest_.product());
      if ((k >= run.first && k < run.end) || dot(other, other) == 0) continue;
      shared += std::norm(dot(own, other)) / dot(own, own) / dot(other, other);
      ++count;
    }
    return count / shared;
  }
  size_t runCount() const { return runs_.size(); }
  /// How many sets of runs are as simple as this one.
  double hypotheses() const {
    double count = 1;
    for (const Run& run : runs_) count *= choices(run);
    return count;
  }
  /// How often too many each term is counted.
  std::vector<int> weights(Index depth) const {
    std::vector<int> weights(depth);
    for (const Run& run : runs_) {
      for (Index k = run.first * group_; k < std::min(run.end * group_, depth); ++k)
        weights[k] += run.weight;
    }
    return weights;
  }

 private:
  /// The best runs by two measures: the errors' size, which suits few samples and large errors,
  /// and their pattern, which neither a bias nor the output's rounding hides.
  struct Leaders {
    std::array<Run, 2> runs;
    std::array<double, 2> misfits{HUGE_VAL, HUGE_VAL};
  };

  /// One over a run's share of the chance that is allowed. Each kind of run has an equal share, and
  /// within a kind, each octave of lengths.
  double choices(const Run& run) const {
    const auto length = static_cast<std::uint64_t>(run.end - run.first);
    const auto all = static_cast<double>(groups_), own = static_cast<double>(length);
    const double alike = run.first == 0 || run.end == groups_                     ? 2 * own
                         : std::has_single_bit(length) && run.first % length == 0 ? all / own
                                                                                  : all * own;
    // Three kinds, and two signs.
    return 6 * std::log2(2 * all) * alike;
  }

  Column sumOf(const Run& run) const {
    Column sum(size_);
    for (Index i = 0; i < size_; ++i)
      sum[i] = prefixes_[run.end * size_ + i] - prefixes_[run.first * size_ + i];
    return sum;
  }

  /// A bias is free, but of two runs that fit alike the one that needs none is better.
  static double costOf(const Residuals& rest) {
    return rest.unbiased().energy() + 1e-4 * rest.energy();
  }

  void consider(Index first, Index end, Leaders& leaders) const {
    if (first == end || end - first == groups_) return;
    const double *from = &prefixes_[first * size_], *to = &prefixes_[end * size_];
    const double *centres = rest_.centres().data(), *product = rest_.product().data(),
                 *pattern = pattern_.data();
    double length = 0, withCentres = 0, withProduct = 0, withPattern = 0;
#pragma omp simd reduction(+ : length, withCentres, withProduct, withPattern)
    for (Index i = 0; i < size_; ++i) {
      const double sum = to[i] - from[i];
      length += sum * sum;
      withCentres += sum * centres[i];
      withProduct += sum * product[i];
      withPattern += sum * pattern[i];
    }
    const double across = length - withProduct * withProduct / productEnergy_;
    const std::array misfits{
        1 + (length - 2 * std::abs(withCentres)) / centreEnergy_,
        across > 1e-12 * length ? 1 - withPattern * withPattern / across / patternEnergy_ : 1};
    for (size_t i = 0; i < misfits.size(); ++i) {
      // Runs are offered likeliest first, so a later one must be better by more than noise.
      if (!(misfits[i] < 0.99 * leaders.misfits[i] - 1e-13)) continue;
      leaders.misfits[i] = misfits[i];
      leaders.runs[i] = {first, end, (i == 0 ? withCentres : withPattern) > 0 ? 1 : -1};
    }
  }

  /// Every run with one end at `anchor`. A cut at a multiple of a block size is the likeliest.
  Leaders scanFrom(Index anchor) const {
    Leaders leaders;
    for (auto step = static_cast<Index>(std::bit_floor<std::uint64_t>(groups_)); step > 0;
         step /= 2) {
      for (Index cut = step; cut < groups_; cut += 2 * step)
        consider(std::min(cut, anchor), std::max(cut, anchor), leaders);
    }
    return leaders;
  }

  Leaders scanBlocks() const {
    Leaders leaders;
    for (auto length = static_cast<Index>(std::bit_floor<std::uint64_t>(groups_)); length > 0;
         length /= 2) {
      for (Index first = length; first + length < groups_; first += length)
        consider(first, first + length, leaders);
    }
    return leaders;
  }

  Run findBest() {
    pattern_ = perpendicular(rest_.unbiased().gaps(), rest_.product());
    patternEnergy_ = dot(pattern_, pattern_);
    productEnergy_ = dot(rest_.product(), rest_.product());
    centreEnergy_ = dot(rest_.centres(), rest_.centres());
    Run best;
    double least = HUGE_VAL;
    const auto offer = [&](const Run& run) {
      if (run.weight == 0 || run.first < 0 || run.end > groups_ || run.first >= run.end)
        return false;
      const double cost = costOf(rest_.minus(sumOf(run), run.weight));
      if (!(cost < 0.95 * least)) return false;
      std::tie(best, least) = std::pair(run, cost);
      return true;
    };
    const auto offerAll = [&](const Leaders& leaders) {
      std::ranges::for_each(leaders.runs, offer);
    };
    for (const Leaders& leaders : {scanFrom(groups_), scanFrom(0), scanBlocks()}) offerAll(leaders);
    // Only a run that has begun to explain something is worth moving.
    if (!(least < 0.8 * costOf(rest_))) return best;
    if (best.first > 0 && best.end < groups_) {
      offerAll(scanFrom(best.first));
      offerAll(scanFrom(best.end));
    }
    const auto nudge = [&](Index first, Index end) {
      return offer({best.first + first, best.end + end, best.weight});
    };
    for (Index step = 32; step > 0; step /= 2) {
      while (nudge(-step, 0) || nudge(step, 0) || nudge(0, -step) || nudge(0, step)) continue;
    }
    return best;
  }

  Index group_, groups_;
  Residuals rest_;
  Index size_;
  std::vector<double> prefixes_;  ///< For each boundary between groups, a Column.
  std::vector<Run> runs_;
  Column pattern_;
  double patternEnergy_ = 0, productEnergy_ = 0, centreEnergy_ = 0;
};

/// For noise that a fault need not outweigh, as that of 16-bit sums or printed operands: whether
/// the errors hold the runs' terms about once, beyond chance. The bound is Hoeffding's, on signs.
bool standsOutOfNoise(const Residuals& before, const Residuals& after, double hypotheses) {
  const Column terms = perpendicular(before.minus(after.centres()).centres(), before.product());
  const Column errors = perpendicular(before.centres(), before.product());
  // Agreements are scaled to a like size, or a few large terms would be all that counts.
  double agreement = 0, squares = 0;
  for (size_t i = 0; i < terms.size(); ++i) {
    const double own =
        terms[i] == 0 ? 0 : terms[i] * errors[i] / (terms[i] * terms[i] + errors[i] * errors[i]);
    agreement += own;
    squares += own * own;
  }
  return std::abs(dot(terms, errors) / dot(terms, terms) - 1) < 0.3 && agreement > 0 &&
         agreement * agreement / squares / 2 > bitsNeeded(hypotheses) * std::numbers::ln2;
}

using Ranges = std::vector<std::pair<Index, Index>>;

Ranges rangesWith(const std::vector<int>& weights, int weight) {
  Ranges ranges;
  for (Index k = 0; k < std::ssize(weights); ++k) {
    if (weights[k] != weight) continue;
    if (ranges.empty() || ranges.back().second != k) ranges.emplace_back(k, k);
    ++ranges.back().second;
  }
  return ranges;
}

/// "terms 96–127 and 255 are"
std::string describeRanges(const Ranges& ranges) {
  std::vector<std::string> parts;
  for (const auto& [first, end] : ranges)
    parts.push_back(end - first == 1 ? fmt::to_string(first)
                                     : fmt::format("{}–{}", first, end - 1));
  const bool one = ranges.size() == 1 && ranges[0].second - ranges[0].first == 1;
  return fmt::format("term{} {} {}", one ? "" : "s", listOf(parts), one ? "is" : "are");
}

std::string describeRuns(const Ranges& dropped, const Ranges& repeated, Index depth, bool atEnd) {
  if (atEnd) {
    const auto [first, end] = dropped[0];
    return first == 0 ? describeKeptTerms(end, depth, depth) : describeKeptTerms(0, first, depth);
  }
  std::vector<std::string> clauses;
  if (!dropped.empty()) clauses.push_back(describeRanges(dropped) + " missing");
  if (!repeated.empty()) clauses.push_back(describeRanges(repeated) + " counted twice");
  return fmt::format("Of each sum's {} terms, numbered from 0, {}.", formatCount(depth),
                     listOf(clauses));
}

Findings findRuns(const Evidence& evidence, const Samples& samples, bool balanced) {
  const Rule& rule = evidence.rule;
  const Index depth = rule.oracle().depth;
  // Within the allowance, many errors must be as large as a term that counts.
  const Samples& typical = balanced ? evidence.telling : samples;
  const auto exceeding = [&](double grains) {
    return std::ranges::count_if(typical, [&](const Sample& one) {
      return one.assessment.range.gap() > grains * grainOf(rule, one);
    });
  };
  if (samples.empty() || (!evidence.region && 4 * exceeding(1) <= exceeding(0))) return {};
  const Residuals before = evidence.residuals(samples, !balanced && evidence.region);
  RunSearch search(evidence, samples, before);
  search.run(evidence.progress);
  const std::vector<int> weights = search.weights(depth);
  const auto [least, most] = std::ranges::minmax(weights);
  if (least == most || least < -1 || most > 1) return {};

  const Ranges dropped = rangesWith(weights, -1), repeated = rangesWith(weights, 1);
  const bool atEnd = repeated.empty() && dropped.size() == 1 &&
                     (dropped[0].first == 0 || dropped[0].second == depth);
  const bool noisy =
      rule.hasNarrowSums() || 2 * samples[0].expected.printed > samples[0].assessment.tolerance;
  const double shrinking =
      std::log2(before.unbiased().energy() / search.rest().unbiased().energy()) / 2;
  // Each direction can tell as many bits as the errors shrink by. Half of those needed will do, as
  // the directions are only estimated.
  const bool specific =
      evidence.region || !(2 * search.dimensions() * std::clamp(shrinking, 1.0, 12.0) <
                           bitsNeeded(search.hypotheses()));
  const bool inNoise = balanced && standsOutOfNoise(before, search.rest(), search.hypotheses());
  bool sharp = specific && ((noisy && inNoise) ||
                            beatsRounding(rule, samples, before, search.rest(), search.hypotheses(),
                                          balanced, evidence.progress));
  Fit fit = sharp ? Fit::Exact : Fit::None;
  if (evidence.region) {
    const Predictor predict = [&](const Sample& sample) {
      const std::vector<Value> terms = termsOf(evidence, sample);
      std::complex<long double> error;
      for (Index k = 0; k < depth; ++k) {
        if (weights[k] != 0) error += terms[k] * static_cast<double>(weights[k]);
      }
      return shifted(sample.expected, Value(error));
    };
    fit = evidence.fitOf(predict);
    // Beside a bias, the runs need not mend most of an error to bring it within rounding.
    if (sharp && fit == Fit::None &&
        (noisy || std::ranges::all_of(evidence.wrong, [&](const Sample& one) {
           return evidence.reproduces(*predict(one), one);
         })))
      fit = balanced ? Fit::Exact : Fit::Partial;
    // On constant data any run is as good as another, and on data of one sign so is a factor.
    const bool likely = atEnd ? !(shrinking < -0.5) || search.rest().unbiased().energy() < 1e-4
                              : search.runCount() == 1 && shrinking > 1 &&
                                    evidence.bits() > std::log2(search.hypotheses()) + 8;
    // Some cut fits one or two elements by chance, unless each term is far above the tolerance.
    const Sample& worst = evidence.wrong[0];
    const bool resolved = evidence.suspects.size() >= 3 ||
                          sizeOf(rule.reference().epilogue().alpha) * worst.expected.magnitude >=
                              64 * static_cast<double>(depth) * worst.assessment.tolerance;
    if (!sharp && !(likely && resolved)) fit = Fit::None;
    if (fit == Fit::None && inNoise) fit = Fit::Rough;
    sharp &= noisy || fit != Fit::Rough;
  }
  Findings found =
      replayed(evidence, fit, atEnd ? Cause::KTail : Cause::Terms,
               describeRuns(dropped, repeated, depth, atEnd) +
                   (sharp || !evidence.isMarginal() || evidence.suspects.size() < 4
                        ? ""
                        : " The errors are so slight that a few more or fewer terms fit too."));
  if (sharp && !found.empty()) found[0].fit = Fit::Sharp;
  return found;
}

}  // namespace

Findings explainTerms(const Evidence& evidence) {
  const Index depth = evidence.rule.oracle().depth;
  if (depth < 2 || depth > mostTerms) return {};
  // The worst alone show a fault that is confined to a tile. All together show a fainter one.
  const Samples all = distinct(joined(evidence.suspects, evidence.telling));
  Findings found = findRuns(evidence, distinct(evidence.suspects, 33), false);
  if (!found.empty() && found[0].fit == Fit::Sharp) return found;
  if (evidence.isMarginal()) found = {};
  Findings overall = findRuns(evidence, all, true);
  return found.empty() || (!overall.empty() && overall[0].fit <= found[0].fit) ? overall : found;
}

}  // namespace matlens
