#include "engine/verify/second_look.h"

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "engine/verify/replay.h"

namespace matlens {
namespace {

/// A tile's replay costs about as much as this many single ones.
constexpr Index singlesPerTile = 64;

/// Whether some legal order could give so large an error at all.
bool isConceivable(const Rule& rule, const Sample& doubt) {
  Expected worst = doubt.expected;
  worst.printed = worst.printedWorst;
  return !rule.isExact(worst) && std::isfinite(doubt.assessment.error) &&
         doubt.assessment.range.gap() <= rule.tolerance(worst, HUGE_VAL);
}

void grant(const Rule& rule, SumOrder order, const ReplayedSum& sum, Sample& doubt) {
  const double unit = traits(rule.method().sums).precision.unitRoundoff();
  // Units differ a little in what they cut. 16-bit sums stall once their terms stop counting.
  const double ofSum = order.cuts()           ? 1.25 * sizeOf(sum.error) + 4 * unit * sum.walk
                       : rule.hasNarrowSums() ? sizeOf(sum.error) + unit * sum.walk + 2 * sum.drift
                                              : 4 * unit * sum.walk + 2 * sum.drift;
  const double granted = rule.tolerance(doubt.expected, ofSum);
  if (granted > doubt.assessment.tolerance)
    doubt.assessment = rule.assess(doubt.expected, doubt.output, granted);
}

/// Whether the float64 reference itself overflowed on finite terms, and a sum with a wider range of
/// exponents explains the output.
bool referenceOverflowed(const Rule& rule, const Sample& doubt, const Progress& progress) {
  const Oracle& oracle = rule.oracle();
  if (!isDoublePrecision(oracle.dtype)) return false;
  using Wide = std::complex<long double>;
  const Index parts = oracle.parts();
  std::array<long double, 2> sum{};
  long double magnitude = 0;
  rule.reference().readFactors(
      {oracle.grid.siteOf(doubt.element)}, {0, oracle.depth}, progress,
      [&](const Factors& factors, Index count) {
        for (Index at = 0; at < count * parts; ++at) {
          const long double term = static_cast<long double>(factors.a[at / parts]) * factors.b[at];
          sum[at % parts] += term;
          magnitude += std::abs(term);
        }
      });
  if (!std::isfinite(magnitude) || magnitude <= std::numeric_limits<double>::max()) return false;
  if (!std::isfinite(std::abs(doubt.output))) return true;
  const Value alpha = rule.reference().epilogue().alpha;
  const Wide value = Wide(alpha) * Wide(sum[0], sum[1]) + Wide(doubt.expected.addend);
  return std::abs(Wide(doubt.output) - value) <=
         magnitude * std::abs(alpha) * 0x1p-53 * static_cast<double>(oracle.termCount() + 4);
}

/// Returns the order that cleared it, if it took one.
std::optional<SumOrder> reconsiderAlone(const Rule& rule, Sample& doubt, const Progress& progress) {
  if (!std::isfinite(sizeOf(doubt.expected.value))) {
    if (referenceOverflowed(rule, doubt, progress)) doubt.assessment = {.overflow = true};
    return {};
  }
  if (!isConceivable(rule, doubt)) return {};
  if (doubt.expected.printed < doubt.expected.printedWorst) {
    doubt.expected.printed = sharedPrintingError(rule, doubt, progress);
    doubt.assessment = rule.assess(doubt.expected, doubt.output);
    if (!doubt.isWrong() || doubt.assessment.range.gap() > rule.tolerance(doubt.expected, HUGE_VAL))
      return {};
  }
  const Tile alone{rule.oracle().grid.siteOf(doubt.element)};
  for (const SumOrder order : legalOrders(rule)) {
    grant(rule, order, replay(rule, alone, order, progress)[0], doubt);
    if (!doubt.isWrong()) return order;
  }
  return {};
}

}  // namespace

double sharedPrintingError(const Rule& rule, const Sample& sample, const Progress& progress) {
  const Expected& expected = sample.expected;
  const Oracle& oracle = rule.oracle();
  const Index parts = oracle.parts();
  double bound = 0;
  for (const bool ofA : {true, false}) {
    const Tensor& tensor = ofA ? oracle.operands.a : oracle.operands.b;
    if (tensor.printed().isExact()) continue;
    // What each printed magnitude is multiplied by, in all. A zero hides any small value.
    std::unordered_map<double, std::array<double, 2>> weights;
    rule.reference().readFactors({oracle.grid.siteOf(sample.element)}, {0, oracle.depth}, progress,
                                 [&](const Factors& factors, Index count) {
                                   for (Index at = 0; at < count * parts; ++at) {
                                     double own = factors.a[at / parts], other = factors.b[at];
                                     if (!ofA) std::swap(own, other);
                                     weights[std::abs(own)][at % parts] += own == 0
                                                                               ? std::abs(other)
                                                                           : own < 0 ? -other
                                                                                     : other;
                                   }
                                 });
    double squares = 0;
    for (const auto& [value, weight] : weights) {
      const double error = tensor.printed().errorAt(value) * std::hypot(weight[0], weight[1]);
      (value == 0 ? bound : squares) += value == 0 ? error : error * error;
    }
    bound += 4 * std::sqrt(squares);
  }
  return std::min(expected.printed + sizeOf(rule.reference().epilogue().alpha) * bound,
                  expected.printedWorst);
}

Sample reconsidered(const Rule& rule, Sample sample, const Progress& progress) {
  if (sample.isWrong()) reconsiderAlone(rule, sample, progress);
  return sample;
}

void reconsider(const Rule& rule, const Tile& tile, std::span<Sample> doubts, Index& patience,
                const Progress& progress) {
  std::vector<Sample*> open;
  for (Sample& doubt : doubts) open.push_back(&doubt);
  std::vector<SumOrder> replayed;
  bool sharesPrinting = false;
  while (!open.empty() && patience > 0 && !progress.cancelled()) {
    // The worst goes first: if it is wrong, that is known cheaply, and if not, what cleared it
    // will clear most others.
    std::iter_swap(
        std::ranges::max_element(open, {}, [](const Sample* one) { return one->assessment.share; }),
        open.end() - 1);
    Sample& worst = *open.back();
    open.pop_back();
    const double printed = worst.expected.printed;
    const std::optional<SumOrder> order = reconsiderAlone(rule, worst, progress);
    if (worst.isWrong()) --patience;
    if (worst.isWrong() || std::ssize(open) < singlesPerTile) continue;

    if (order && std::ranges::count(replayed, *order) == 0) {
      replayed.push_back(*order);
      const std::vector<ReplayedSum> sums = replay(rule, tile, *order, progress);
      for (Sample* doubt : open) {
        const Site site = rule.oracle().grid.siteOf(doubt->element);
        if (isConceivable(rule, *doubt))
          grant(rule, *order,
                sums[(site.row - tile.row) * tile.columns + site.column - tile.column], *doubt);
      }
    } else if (worst.expected.printed > printed && !std::exchange(sharesPrinting, true)) {
      for (Sample* doubt : open) {
        Expected& expected = doubt->expected;
        expected.printed =
            expected.printedWorst * worst.expected.printed / worst.expected.printedWorst;
        doubt->assessment = rule.assess(expected, doubt->output, doubt->assessment.tolerance);
      }
    }
    std::erase_if(open, [](const Sample* doubt) { return !doubt->isWrong(); });
  }
}

}  // namespace matlens
