#include "engine/verify/samples.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

namespace matlens {

Sample takeSample(const Rule& rule, const Tensor& output, Index element, const Progress& progress) {
  return retakeSample(rule, {.element = element, .output = output.at(element)}, progress);
}

Sample retakeSample(const Rule& rule, const Sample& sample, const Progress& progress) {
  const Expected expected = rule.reference().at(sample.element, progress);
  return {sample.element, expected, sample.output, rule.assess(expected, sample.output)};
}

std::vector<Index> spreadOver(Index first, Index end, Index most, Index terms) {
  const Index affordable = std::max<Index>((Index{1} << 23) / std::max<Index>(terms, 1), 2);
  const Index count = std::min({end - first, most, affordable});
  std::vector<Index> places;
  for (Index i = 0; i < count; ++i) {
    const auto edge = [&](Index n) {
      return first + (end - first) / count * n + (end - first) % count * n / count;
    };
    // Golden-ratio steps never fall into step with a row's length.
    const double position = std::fmod(static_cast<double>(i) * std::numbers::phi, 1.0);
    places.push_back(edge(i) +
                     static_cast<Index>(position * static_cast<double>(edge(i + 1) - edge(i))));
  }
  return places;
}

Samples distinct(const Samples& samples, Index most) {
  std::set<std::array<double, 4>> seen;
  Samples kept;
  for (const Sample& sample : samples) {
    if (!sample.isFinite() || std::ssize(kept) == most) continue;
    // A sign or a power of two changes no rounding.
    const auto [value, output] = std::pair(sample.expected.value, sample.output);
    const double size = std::max(sizeOf(value), std::numeric_limits<double>::min());
    const double unit = std::copysign(std::ldexp(1.0, std::ilogb(size)), value.real());
    if (seen.insert({value.real() / unit, value.imag() / unit, output.real() / unit,
                     output.imag() / unit})
            .second)
      kept.push_back(sample);
  }
  return kept;
}

Samples joined(Samples first, const Samples& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Samples spreadSamples(const Rule& rule, const Tensor& output, const Progress& progress) {
  Samples samples;
  for (const Index element : spreadOver(0, output.size(), 64, rule.oracle().termCount()))
    samples.push_back(takeSample(rule, output, element, progress));
  return distinct(samples);
}

}  // namespace matlens
