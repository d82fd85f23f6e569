#include "engine/verify/replay.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "engine/operations/double_double.h"

namespace matlens {
namespace {

using Step = SumOrder::Step;

/// Past this share of Σ|a·b|, a sum has stopped being a sum, and zeros would fit as well.
constexpr double maxDrift = 1.0 / 16;

/// Rounds by bits, which vectorises. It knows neither subnormals nor overflow.
struct Digits {
  explicit Digits(int digits)
      : dropped(std::numeric_limits<double>::digits - digits),
        lost((std::uint64_t{1} << dropped) - 1),
        lastPlace(std::ldexp(1.0, 1 - digits)) {}

  [[gnu::always_inline]] double round(double value) const {
    const auto bits = std::bit_cast<std::uint64_t>(value);
    return std::bit_cast<double>((bits + lost / 2 + (bits >> dropped & lost & 1)) & ~lost);
  }
  [[gnu::always_inline]] double cut(double value) const {
    return std::bit_cast<double>(std::bit_cast<std::uint64_t>(value) & ~lost);
  }
  [[gnu::always_inline]] double cutBeside(double value, double sum) const {
    constexpr std::uint64_t exponent = std::uint64_t{0x7ff} << 52;
    const double larger = std::max(std::max(std::abs(sum), std::abs(value)), 0x1p-900);
    const double step =
        std::bit_cast<double>(std::bit_cast<std::uint64_t>(larger) & exponent) * lastPlace;
    return std::trunc(value / step) * step;
  }

  int dropped;
  std::uint64_t lost;
  double lastPlace;
};

/// One running sum for each real column of a tile.
struct Lanes {
  enum Field { Sum, Error, Squares, Magnitude, Peak, Drift, Fields };

  double* at(Field field) { return values.data() + field * rows * columns; }

  Index rows, columns;
  std::vector<double> values;
};

/// Adds terms `first`, `first + step` and so on of row-major `a` [rows, count] and `b`.
template <Step Kind>
[[gnu::always_inline]] inline void addTerms(Lanes& lanes, const Factors& factors, Index count,
                                            Index first, Index step, Digits digits) {
  const Index columns = lanes.columns;
  for (Index i = 0; i < lanes.rows; ++i) {
    const auto field = [&](Lanes::Field which) { return lanes.at(which) + i * columns; };
    double *sum = field(Lanes::Sum), *error = field(Lanes::Error), *squares = field(Lanes::Squares);
    double *magnitude = field(Lanes::Magnitude), *peak = field(Lanes::Peak);
    double* drift = field(Lanes::Drift);
    for (Index k = first; k < count; k += step) {
      const double a = factors.a[i * count + k];
      const double* b = &factors.b[k * columns];
#pragma omp simd
      for (Index j = 0; j < columns; ++j) {
        const double term = a * b[j];
        const double next = Kind == Step::Fused   ? digits.round(std::fma(a, b[j], sum[j]))
                            : Kind == Step::Plain ? digits.round(sum[j] + digits.round(term))
                            : Kind == Step::CutTerm
                                ? digits.cut(sum[j] + digits.cutBeside(term, sum[j]))
                                : digits.cut(sum[j] + term);
        const double lost = std::fma(a, b[j], sum[j] - next);
        sum[j] = next;
        error[j] -= lost;
        squares[j] += lost * lost;
        magnitude[j] += std::abs(term);
        peak[j] = std::max(double{peak[j]}, std::abs(next));
      }
      // A root and a division cost more than a term, and drift changes slowly.
      if ((k / step + 1) % 16 != 0 && k + step < count) continue;
#pragma omp simd
      for (Index j = 0; j < columns; ++j) {
        const double beyondChance = std::abs(error[j]) - 2 * std::sqrt(squares[j]);
        drift[j] = std::max(double{drift[j]}, beyondChance / (magnitude[j] + 0x1p-1000));
      }
    }
  }
}

MATLENS_ALSO_FOR_WIDE_VECTORS void add(Step kind, Lanes& lanes, const Factors& factors, Index count,
                                       Index first, Index step, Digits digits) {
  switch (kind) {
    case Step::Fused:
      return addTerms<Step::Fused>(lanes, factors, count, first, step, digits);
    case Step::Plain:
      return addTerms<Step::Plain>(lanes, factors, count, first, step, digits);
    case Step::CutTerm:
      return addTerms<Step::CutTerm>(lanes, factors, count, first, step, digits);
    case Step::CutSum:
      return addTerms<Step::CutSum>(lanes, factors, count, first, step, digits);
  }
}

}  // namespace

std::vector<SumOrder> legalOrders(const Rule& rule) {
  std::vector<SumOrder> orders;
  // No vector unit has more than 64 lanes. A complex sum may keep its two halves apart as well.
  const Index most = std::min(64 * rule.oracle().parts(), rule.oracle().termCount());
  for (const Step step : {Step::Fused, Step::Plain}) {
    for (Index lanes = 1; lanes <= most; lanes *= 2) orders.push_back({step, lanes});
    orders.push_back({.step = step, .reversed = true});
    if (step == Step::Fused && rule.method().cuts > 0) orders.push_back({Step::CutTerm});
  }
  return orders;
}

std::vector<ReplayedSum> replay(const Rule& rule, const Tile& tile, SumOrder order,
                                const Progress& progress) {
  const Index depth = rule.oracle().depth;
  const Index parts = rule.oracle().parts();
  const Digits digits(traits(rule.method().sums).precision.digits);
  const Index halves = std::min(parts, order.lanes);
  const Index apart = order.lanes / halves;
  std::vector<ReplayedSum> sums(tile.rows * tile.columns);
  Lanes lanes{tile.rows, tile.columns * parts};
  for (Index lane = 0; lane < order.lanes; ++lane) {
    const Index first = lane / halves;
    const Index count = ceilDiv(depth - first, apart);
    lanes.values.assign(Lanes::Fields * lanes.rows * lanes.columns, 0);
    rule.reference().readFactors(tile,
                                 order.reversed ? TermRange{depth - 1 - first, count, -apart}
                                                : TermRange{first, count, apart},
                                 progress, [&](const Factors& factors, Index some) {
                                   add(order.step, lanes, factors, some, lane % halves, halves,
                                       digits);
                                 });
    const double root = std::sqrt(static_cast<double>(count * parts) / static_cast<double>(halves));
    for (Index at = 0; at < lanes.rows * lanes.columns; ++at) {
      ReplayedSum& sum = sums[at / parts];
      const double error = lanes.at(Lanes::Error)[at];
      sum.error += at % parts == 0 ? Value(error) : Value(0, error);
      sum.noise += lanes.at(Lanes::Squares)[at];
      sum.drift += std::min(lanes.at(Lanes::Drift)[at], maxDrift) * lanes.at(Lanes::Magnitude)[at];
      sum.walk += root * lanes.at(Lanes::Peak)[at];
    }
  }
  for (ReplayedSum& sum : sums) sum.noise = std::sqrt(sum.noise);
  return sums;
}

}  // namespace matlens
