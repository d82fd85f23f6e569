#include "engine/verify/explanations/narrow_sums.h"

#include <algorithm>
#include <bit>
#include <numeric>
#include <set>

#include "engine/core/text.h"
#include "engine/verify/chance.h"
#include "engine/verify/explanations/explanation.h"
#include "engine/verify/second_look.h"

// Sums that are kept in 16 bits, or made of parts that are.
namespace matlens {
namespace {

/// Split-K uses no more, and an element's terms must fit in memory.
constexpr Index mostParts = 32;
constexpr Index mostTerms = 1 << 22;

/// Terms are summed in groups, and the groups' sums in turn.
struct Summation {
  enum class Within {
    Wide,
    Fused,
    Plain
  };  ///< In float32, or in 16 bits with exact or rounded terms.
  enum class Across {
    InPlace,       ///< Each is added to a 16-bit total.
    Atomic,        ///< Each is rounded first, and then added so.
    RoundedApart,  ///< Each is rounded, and they are added in float32.
    Pairwise,
  };
  Within within = Within::Wide;
  Across across = Across::InPlace;
  Index block = 0;  ///< The length of each group. With 0, they are interleaved instead.
  Index lanes = 1;
  Index totals = 1;  ///< The groups go to this many totals in turn, which are added last.
  bool reversed = false;
  bool inOut = false;  ///< The total is Out: it starts as beta·C, and each part is scaled.
};
using enum Summation::Within;
using enum Summation::Across;

/// The lengths into which split-K and autograd cut a sum, and the steps of tensor cores.
std::set<Index, std::greater<>> partLengths(Index terms) {
  std::set<Index, std::greater<>> lengths;
  for (Index length = 2; length < terms; length *= 2) lengths.insert(length);
  for (Index parts = 2; parts <= std::min(terms, mostParts); ++parts) {
    for (const Index tile : {1, 8, 16, 32, 64, 128, 256})
      lengths.insert({roundUp(ceilDiv(terms, parts), tile), terms / parts / tile * tile});
  }
  // Nobody splits off so short a part, and a total that swallows it has simply lost its tail.
  std::erase_if(lengths, [&](Index length) { return length == 0 || length >= terms - terms / 16; });
  return lengths;
}

std::vector<Summation> summations(Index terms, bool scaled) {
  std::vector<Summation> all;
  for (const auto within : {Fused, Plain}) {
    all.push_back({within});
    all.push_back({.within = within, .reversed = true});
  }
  all.push_back({Plain, Pairwise, 1});
  all.push_back({Wide, Pairwise, 1});
  for (const Index length : partLengths(terms)) {
    for (const auto across : {InPlace, RoundedApart, Atomic}) {
      all.push_back({Wide, across, length});
      if (scaled) all.push_back({.across = across, .block = length, .inOut = true});
    }
  }
  // Each of these takes a pass over the terms, and no such sum of more is of any use.
  for (Index size = 2; size <= std::min<Index>(terms - 1, 256) && terms <= 1 << 16; size *= 2) {
    for (const auto within : {Fused, Plain}) {
      for (const auto across : {InPlace, RoundedApart}) {
        all.push_back({within, across, size});
        for (const Index lanes : {size, size * 3 / 2}) {
          if (lanes <= 64) all.push_back({.within = within, .across = across, .lanes = lanes});
        }
      }
    }
    // Warps that take turns at the steps of tensor cores.
    for (const Index warps : {2, 4, 8}) all.push_back({.block = size, .totals = warps});
  }
  return all;
}

/// One real sum of a sample.
struct RealSum {
  std::vector<double> terms;
  std::vector<double> prefixes;  ///< One more than the terms.
};

/// The error of alpha·sum + addend.
double simulate(const Summation& how, const Precision& narrow, const RealSum& sum, double alpha,
                double addend) {
  const Index terms = std::ssize(sum.terms);
  std::vector<double> groups(how.block > 0 ? ceilDiv(terms, how.block) : how.lanes);
  for (Index group = 0; group < std::ssize(groups); ++group) {
    const Index first = how.block > 0 ? group * how.block : group;
    const Index end = how.block > 0 ? std::min(first + how.block, terms) : terms;
    if (how.within == Wide) groups[group] = sum.prefixes[end] - sum.prefixes[first];
    for (Index k = first; k < end && how.within != Wide; k += how.lanes) {
      const double term = sum.terms[how.reversed ? terms - 1 - k : k];
      groups[group] =
          narrow.round(groups[group] + (how.within == Plain ? narrow.round(term) : term));
    }
  }
  if (how.across == Pairwise) {
    for (size_t gap = 1; gap < groups.size(); gap *= 2) {
      for (size_t k = 0; k + gap < groups.size(); k += 2 * gap)
        groups[k] = narrow.round(groups[k] + groups[k + gap]);
    }
    groups.resize(1);
  }
  double total = 0;
  for (size_t first = 0; first < static_cast<size_t>(how.totals); ++first) {
    double own = how.inOut ? addend : 0;
    for (size_t group = first; group < groups.size(); group += how.totals) {
      const double part = groups[group] * (how.inOut ? alpha : 1);
      own += how.across == InPlace ? part : narrow.round(part);
      if (how.across != RoundedApart) own = narrow.round(own);
    }
    total = first == 0 ? own : narrow.round(total + own);
  }
  return how.inOut ? total - addend - alpha * sum.prefixes.back()
                   : alpha * (total - sum.prefixes.back());
}

std::string describe(const Summation& how, Index terms, std::string_view type) {
  const Index parts = how.block > 0 ? ceilDiv(terms, how.block) : 0;
  if (how.within != Wide || how.across == Pairwise || how.totals > 1 ||
      (parts > mostParts && how.across == InPlace))
    return fmt::format("The output matches sums kept in {}.", type);
  return fmt::format(
      "The output matches sums made in {} parts{}, each {} {}.", parts,
      terms % how.block == 0 ? "" : fmt::format(" of up to {} terms", formatCount(how.block)),
      how.across == RoundedApart ? "rounded to" : "added to a total in", type);
}

/// Replays every summation on some samples.
class Simulator {
 public:
  Simulator(const Evidence& evidence, const Samples& samples, DType type)
      : evidence_(evidence),
        samples_(samples),
        narrow_(traits(type).precision),
        sums_(samples.size()) {}

  Value errorAt(const Summation& how, size_t sample) {
    const Reference& reference = evidence_.rule.reference();
    const Index parts = reference.oracle().parts();
    for (Index part = std::ssize(sums_[sample]); part < parts; ++part) {
      RealSum& sum = sums_[sample].emplace_back();
      sum.terms = reference.termsOf(samples_[sample].element, part, evidence_.progress);
      sum.prefixes.resize(sum.terms.size() + 1);
      std::partial_sum(sum.terms.begin(), sum.terms.end(), sum.prefixes.begin() + 1);
    }
    const Value alpha = reference.epilogue().alpha;
    if (parts == 1)
      return simulate(how, narrow_, sums_[sample][0], alpha.real(),
                      samples_[sample].expected.addend.real());
    return alpha * Value(simulate(how, narrow_, sums_[sample][0], 1, 0),
                         simulate(how, narrow_, sums_[sample][1], 1, 0));
  }

  /// How many samples it misses, as {by much, at all}. It gives up early, once too many miss by
  /// much. A kernel's float32 steps differ from these now and then, and tip a rounding the other
  /// way.
  std::pair<size_t, size_t> misses(const Summation& how, size_t allowed) {
    std::pair<size_t, size_t> count;
    for (size_t i = 0; i < samples_.size(); ++i) {
      const Sample& sample = samples_[i];
      const Value error = errorAt(how, i);
      const Assessment& own = sample.assessment;
      const double gap = std::isinf(error.real()) && error.real() == sample.output.real()
                             ? 0
                             : sizeOf(own.range.centre - error) - own.range.radius;
      const double noise = std::min(own.tolerance / 4, own.range.radius / 4) +
                           0x1p-22 * sizeOf(sample.expected.value);
      count.first += gap <= std::max(noise, own.range.gap() / 4) ? 0 : 1;
      count.second += gap <= noise ? 0 : 1;
      if (count.first > std::min(allowed, 2 + i / 4)) return {samples_.size() + 1, 0};
    }
    return count;
  }

 private:
  const Evidence& evidence_;
  const Samples& samples_;
  Precision narrow_;
  std::vector<std::vector<RealSum>> sums_;
};

/// Whether the errors grow with the partial sums, as roundings do, rather than with the terms, as
/// those of a fault do.
bool followPartialSums(const Rule& narrow, const Samples& samples, const Progress& progress) {
  const std::vector<ReplayedSum> sums = replayEach(narrow, samples, {}, progress);
  const auto unlikelihood = [&](const std::function<double(size_t)>& spread) {
    double logs = 0, squares = 0;
    for (size_t i = 0; i < samples.size(); ++i) {
      logs += std::log(spread(i));
      squares += std::norm(samples[i].error() / spread(i));
    }
    return logs + static_cast<double>(samples.size()) * std::log(squares) / 2;
  };
  // In a random order, the partial sums' mean square is a third of the total's, plus about half of
  // S²/K.
  const auto inAnyOrder = [&](size_t i) {
    const Expected& sum = samples[i].expected;
    const double total = 2 * std::abs(sum.oneSided) - sum.magnitude;
    return std::sqrt(total * total / 3 + sum.magnitude * sum.magnitude /
                                             static_cast<double>(2 * narrow.oracle().termCount()));
  };
  return std::min(unlikelihood([&](size_t i) { return sums[i].noise; }), unlikelihood(inAnyOrder)) <
         unlikelihood([&](size_t i) { return samples[i].expected.magnitude; });
}

/// 16-bit sums in an order that is not known: only the errors' size and spread can be compared.
bool resemble(const Evidence& evidence, const Rule& narrow) {
  const Progress& progress = evidence.progress;
  const Samples spread = spreadSamples(evidence.rule, evidence.output, progress);
  const Precision& precision = traits(narrow.method().sums).precision;
  const double alpha = sizeOf(narrow.reference().epilogue().alpha);
  const bool stored = std::ranges::all_of(spread, [&](const Sample& one) {
    return roundTo(narrow.method().sums, one.output.real()) == one.output.real();
  });
  const auto misrounded = std::ranges::count_if(
      spread, [](const Sample& one) { return one.assessment.range.gap() > 0; });
  // Roundings go both ways, where lost terms of one sign do not.
  const auto above = std::ranges::count_if(evidence.suspects, [](const Sample& one) {
    return (one.error() / one.expected.value).real() > 0;
  });
  const bool oneWay =
      evidence.suspects.size() >= 12 && (above == 0 || above == std::ssize(evidence.suspects));
  if (oneWay || spread.size() < 8 || misrounded < 3 ||
      evidence.region->fillsEdge(narrow.oracle().grid) ||
      !(stored || !narrow.oracle().epilogue.isIdentity()) ||
      reconsidered(narrow, retakeSample(narrow, evidence.wrong[0], progress), progress).isWrong())
    return false;

  double steps = 0, errors = 0, values = 0;
  for (const Sample& sample : spread) {
    const double size = alpha * sample.expected.peak + sizeOf(sample.expected.addend);
    steps += std::norm(sample.error() / precision.ulp(size)) / static_cast<double>(spread.size());
    errors += std::norm(sample.error() / size);
    values += std::norm(sample.expected.value / size);
  }
  // Each rounding adds a twelfth of a step, squared. Where sums lose an eighth of the value itself,
  // any wrong output is of that size.
  const auto parts = static_cast<double>(std::min(narrow.oracle().termCount(), mostParts));
  // Far less than one rounding comes from some wider format.
  if (steps < 1.0 / 200) return false;
  return steps <= parts / 12 ||
         (errors <= values / 64 && noWorseThanNarrowSums(narrow, spread, progress) &&
          followPartialSums(narrow, evidence.telling, progress));
}

Findings explainSumsIn(const Evidence& evidence, DType type) {
  const Rule& rule = evidence.rule;
  const Index terms = rule.oracle().termCount();
  Samples samples =
      distinct(joined(joined(distinct(evidence.suspects, 32), distinct(evidence.right, 16)),
                      evidence.telling),
               std::clamp<Index>(2 * mostTerms / terms, 2, 64));
  if (samples.empty() && evidence.region) samples = {evidence.wrong[0]};
  Simulator simulator(evidence, samples, type);
  const std::vector<Summation> all = summations(terms, !rule.oracle().epilogue.isIdentity());
  const size_t allowed =
      std::ranges::count_if(samples,
                            [](const Sample& one) { return one.assessment.range.gap() > 0; }) /
      4;
  std::pair least(allowed + 1, size_t{0});
  const Summation* best = nullptr;
  for (const Summation& how : all) {
    if (least == std::pair<size_t, size_t>() || evidence.progress.cancelled()) break;
    if (const auto misses = simulator.misses(how, allowed); misses < least)
      std::tie(least, best) = std::pair(misses, &how);
  }

  const std::string_view name = traits(type).longName;
  Finding finding{
      Cause::NarrowAccumulator, Fit::Size,
      fmt::format("The errors are of the size that partial sums in {} give, as in split-K, "
                  "though no order that was replayed gives these very values.",
                  name),
      Methods::summingIn(type, rule.method())};
  if (best == nullptr)
    return evidence.region && resemble(evidence, rule.with(*finding.method)) ? Findings{finding}
                                                                             : Findings();

  const Residuals before = evidence.residuals(distinct(samples));
  const Residuals after =
      before.minus(before.column([&](size_t i) { return simulator.errorAt(*best, i); }));
  const bool sharp = beatsRounding(rule, distinct(samples), before, after,
                                   static_cast<double>(all.size()), true, evidence.progress);
  if (!sharp && !evidence.region) return {};
  // With few samples, one of so many orders fits by chance, so only the simplest are believed.
  const double bits = evidence.bits() + static_cast<double>(evidence.suspects.size());
  if (sharp || ((evidence.isMarginal() ? least.second == 0 : 4 * least.second <= allowed) &&
                (best - all.data() < 4 || bits > std::log2(all.size()) + 4))) {
    finding.fit = sharp ? Fit::Sharp : Fit::Exact;
    finding.message = describe(*best, terms, name);
  } else {
    finding.message = fmt::format("The errors are those that partial sums in {} can give.", name);
  }
  return {finding};
}

}  // namespace

bool noWorseThanNarrowSums(const Rule& narrow, const Samples& samples, const Progress& progress) {
  const double alpha = sizeOf(narrow.reference().epilogue().alpha);
  // One sum's error may be near zero by luck, and with few samples so may all.
  const double margin = samples.size() < 8 ? 6 : 2;
  return std::ranges::any_of(legalOrders(narrow), [&](SumOrder order) {
    const std::vector<ReplayedSum> sums = replayEach(narrow, samples, order, progress);
    size_t worse = 0;
    for (size_t i = 0; i < samples.size(); ++i) {
      const double replayed = std::max({sizeOf(sums[i].error), sums[i].noise, sums[i].drift});
      worse += samples[i].assessment.range.gap() >
                       margin * alpha * replayed + samples[i].assessment.tolerance
                   ? 1
                   : 0;
    }
    return 4 * worse <= samples.size();
  });
}

Findings explainNarrowSums(const Evidence& evidence) {
  const Rule& rule = evidence.rule;
  if (evidence.isBlank() || rule.oracle().termCount() < 2 || rule.oracle().termCount() > mostTerms)
    return {};
  for (const DType type : {DType::BF16, DType::F16}) {
    const Rounding rounding = Rounding::to(type);
    const bool inValues =
        !evidence.methods.narrowType() &&
        std::ranges::all_of(joined(evidence.wrong, evidence.suspects), [&](const Sample& one) {
          return rounding.apply(one.output) == one.output;
        });
    if (!inValues && evidence.methods.narrowType() != type &&
        rule.method().store.name != rounding.name)
      continue;
    if (Findings found = explainSumsIn(evidence, type); !found.empty()) return found;
  }
  return {};
}

}  // namespace matlens
