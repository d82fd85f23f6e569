#include "engine/verify/replay.h"

#include <algorithm>
#include <cmath>

namespace matlens {
namespace {

/// Past this share of Σ|a·b|, a sum has stopped being a sum, and zeros would fit as well.
constexpr double maxDrift = 1.0 / 16;

/// One running sum in type T, with and without fused multiply-add, beside the true sum.
template <class T>
class Lane {
 public:
  void add(double a, double b) {
    const Wide term = static_cast<Wide>(a) * b;
    exact_ += term;
    plain_ += static_cast<T>(term);
    fused_ = static_cast<T>(fused_ + term);
    magnitude_ += static_cast<double>(std::abs(term));
    peak_ = std::max(peak_, static_cast<double>(std::abs(exact_)));
    const auto error =
        static_cast<double>(std::max(std::abs(plain_ - exact_), std::abs(fused_ - exact_)));
    if (error > drift_ * magnitude_) drift_ = std::min(error / magnitude_, maxDrift);
    ++count_;
  }

  /// On repetitive data, rounding errors all point one way. Every block of a split sum then drifts
  /// as a prefix of that length does, so the worst prefix stands for all block lengths.
  double allowance() const {
    constexpr double roundoff = std::numeric_limits<T>::epsilon() / 2;
    return 4 * roundoff * std::sqrt(count_) * peak_ + 2 * drift_ * magnitude_;
  }

 private:
  using Wide = std::conditional_t<std::is_same_v<T, float>, double, long double>;

  Wide exact_ = 0;
  T plain_ = 0, fused_ = 0;
  double magnitude_ = 0, peak_ = 0, drift_ = 0, count_ = 0;
};

template <class T>
double replay(const Reference& reference, Index element, Index part, const Progress& progress) {
  double allowance = 0;
  for (const bool reversed : {false, true}) {
    // The lanes of an order with n lanes are entries n to 2n - 1. Complex sums interleave twice.
    const size_t mostLanes = reversed ? 1 : 64 * traits(reference.problem().dtype).parts;
    std::vector<Lane<T>> lanes(2 * mostLanes);
    size_t position = 0;
    reference.readTerms(element, part, reversed, progress, [&](const Terms& terms) {
      for (size_t k = 0; k < terms.a.size(); ++k, ++position) {
        for (size_t n = 1; n <= mostLanes; n *= 2) {
          lanes[n + (position & (n - 1))].add(terms.a[k], terms.b[k]);
        }
      }
    });
    for (size_t n = 1; n <= mostLanes; n *= 2) {
      double total = 0;
      for (size_t lane = n; lane < 2 * n; ++lane) total += lanes[lane].allowance();
      allowance = std::max(allowance, total);
    }
  }
  return allowance;
}

}  // namespace

double replayedAllowance(const Reference& reference, Index element, DType sums,
                         const Progress& progress) {
  const DType type = reference.problem().dtype;
  double allowance = 0;
  for (Index part = 0; part < traits(type).parts; ++part) {
    allowance += isDoublePrecision(sums) ? replay<double>(reference, element, part, progress)
                                         : replay<float>(reference, element, part, progress);
  }
  return allowance;
}

bool referenceOverflowed(const Reference& reference, Index element, const Expected& expected,
                         Value output, const Progress& progress) {
  const Problem& problem = reference.problem();
  if (!isDoublePrecision(problem.dtype)) return false;
  using Wide = std::complex<long double>;
  std::array<long double, 2> sum{};
  long double magnitude = 0;
  for (Index part = 0; part < traits(problem.dtype).parts; ++part) {
    reference.readTerms(element, part, false, progress, [&](const Terms& terms) {
      for (size_t k = 0; k < terms.a.size(); ++k) {
        const long double term = static_cast<long double>(terms.a[k]) * terms.b[k];
        sum[part] += term;
        magnitude += std::abs(term);
      }
    });
  }
  if (!std::isfinite(magnitude) || magnitude <= std::numeric_limits<double>::max()) return false;
  if (!std::isfinite(std::abs(output))) return true;
  const Wide value = Wide(problem.alpha) * Wide(sum[0], sum[1]) + Wide(expected.addend);
  return std::abs(Wide(output) - value) <= magnitude * std::abs(problem.alpha) * 0x1p-53 *
                                               static_cast<double>(reference.termCount() + 4);
}

}  // namespace matlens
