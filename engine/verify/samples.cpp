#include "engine/verify/samples.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>
#include <set>

namespace matlens {

Sample takeSample(const Rule& rule, const Tensor& output, Index element) {
  const Expected expected = rule.reference().at(element);
  const Value value = output.at(element);
  return {element, expected, value, expected.errorOf(value), rule.allowance(expected)};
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

Samples distinct(const Samples& samples) {
  using Bits = std::array<std::uint64_t, 2>;
  std::set<std::pair<Bits, Bits>> seen;
  Samples kept;
  for (const Sample& sample : samples) {
    if (seen.emplace(std::bit_cast<Bits>(sample.expected.value), std::bit_cast<Bits>(sample.output))
            .second)
      kept.push_back(sample);
  }
  return kept;
}

Samples spreadSamples(const Rule& rule, const Tensor& output, Index worst,
                      const Progress& progress) {
  Samples samples;
  if (worst >= 0) samples.push_back(takeSample(rule, output, worst));
  for (const Index element : spreadOver(0, output.size(), 64, rule.reference().termCount())) {
    if (progress.cancelled()) break;
    if (const Sample sample = takeSample(rule, output, element); sample.isFinite())
      samples.push_back(sample);
  }
  return distinct(samples);
}

}  // namespace matlens
