#include "engine/verify/formats.h"

#include <cmath>

namespace matlens {
namespace {

/// Adds up `errorOf(a, b, k)` over the terms of the real and the imaginary sum, and scales by
/// alpha.
template <class ErrorOf>
Value sumOverTerms(const Reference& reference, Index element, const Progress& progress,
                   ErrorOf errorOf) {
  const Problem& problem = reference.problem();
  std::array<double, 2> errors{};
  for (Index part = 0; part < traits(problem.dtype).parts; ++part) {
    Index k = 0;
    reference.readTerms(element, part, false, progress, [&](const Terms& terms) {
      for (size_t i = 0; i < terms.a.size(); ++i)
        errors[part] += errorOf(terms.a[i], terms.b[i], k++);
    });
  }
  return isComplex(problem.dtype) ? problem.alpha * Value(errors[0], errors[1])
                                  : Value(problem.alpha.real() * errors[0]);
}

}  // namespace

std::span<const Format> inputFormats() {
  const auto with = [](Format format, Rounding rounding) {
    return Format{format.name, format.precision, rounding};
  };
  static const std::array formats{formatOf(DType::F32),
                                  tf32Format,
                                  with(tf32Format, Rounding::Away),
                                  with(tf32Format, Rounding::Truncate),
                                  formatOf(DType::F16),
                                  formatOf(DType::BF16),
                                  with(formatOf(DType::BF16), Rounding::Truncate)};
  return formats;
}

Value inputError(const Reference& reference, Index element, const Format& format,
                 const Progress& progress) {
  return sumOverTerms(reference, element, progress, [&](double a, double b, Index /*k*/) {
    const double narrowA = format.apply(a);
    return narrowA * (format.apply(b) - b) + (narrowA - a) * b;
  });
}

Value sumError(const Reference& reference, Index element, const Format& format, Order order,
               const Progress& progress) {
  const auto round = [&](double& sum) {
    const double before = std::exchange(sum, format.apply(sum));
    return std::isfinite(before) ? sum - before : 0.0;
  };
  std::vector<double> sums(order.lanes);
  return sumOverTerms(reference, element, progress, [&](double a, double b, Index k) {
    double& sum = sums[k % order.lanes] += a * b;
    double error = (k + 1) % order.block == 0 ? round(sum) : 0;
    if (order.apart && (k + 1) % order.block == 0) sum = 0;
    if (k + 1 < reference.termCount()) return error;
    double total = 0;
    for (double& lane : sums) error += round(total += std::exchange(lane, 0));
    return error;
  });
}

Value flushError(const Reference& reference, Index element, const Progress& progress) {
  const double smallest = std::ldexp(1.0, traits(reference.problem().dtype).precision.minExponent);
  return sumOverTerms(reference, element, progress, [&](double a, double b, Index /*k*/) {
    return std::min(std::abs(a), std::abs(b)) < smallest ? -a * b : 0.0;
  });
}

}  // namespace matlens
