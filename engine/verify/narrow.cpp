#include "engine/verify/narrow.h"

#include <algorithm>
#include <cmath>

namespace matlens {
namespace {

Diagnosis narrowInputs(const Format& format) {
  return {
      "narrow-inputs",
      fmt::format("The output matches inputs {} to {}.",
                  format.rounding == Rounding::Truncate ? "truncated" : "rounded", format.name)};
}

Diagnosis narrowSums(const Format& format, std::string_view how = "kept in") {
  return {"narrow-accumulator", fmt::format("The output matches sums {} {}.", how, format.name)};
}

bool isNarrower(const Format& format, const Rule& rule) {
  return format.precision.digits < traits(rule.reference().problem().dtype).precision.digits;
}

bool storable(const Format& format, const Samples& samples) {
  return std::ranges::all_of(
      samples, [&](const Sample& sample) { return format.apply(sample.output) == sample.output; });
}

/// Whether `predicted` accounts for most of the variation in the errors. Means are removed first,
/// since honest rounding has a bias of its own.
bool correlates(const Samples& samples, std::span<const Value> predicted) {
  constexpr size_t fewest = 32;  // With fewer, chance could do it.
  if (samples.size() < fewest) return false;
  const auto variation = [&](double weight) {
    Value sum;
    double squares = 0;
    for (size_t i = 0; i < samples.size(); ++i) {
      const Value rest = (samples[i].error - weight * predicted[i]) / samples[i].allowance;
      sum += rest;
      squares += std::norm(rest);
    }
    return squares - std::norm(sum) / static_cast<double>(samples.size());
  };
  return variation(0) > 1e-12 && variation(1) < variation(0) / 4;
}

/// Whether each sample is explained either without the simulated error or with it. A kernel may
/// narrow only its full tiles.
bool explains(const Samples& samples, const std::function<Value(const Sample&)>& simulate,
              const std::function<double(const Sample&)>& tolerance) {
  size_t matched = 0;
  for (const Sample& sample : samples) {
    const Value predicted = simulate(sample);
    const double rest = std::abs(sample.error - predicted);
    const bool overflowed =
        std::isinf(predicted.real()) && predicted.real() == sample.output.real();
    const bool isWorst = &sample == samples.data();
    if (overflowed || rest <= tolerance(sample)) {
      ++matched;
    } else if (isWorst || !(std::abs(sample.error) <= sample.allowance)) {
      return false;
    }
  }
  return 4 * matched >= std::min(samples.size() + 12, 4 * samples.size());
}

std::optional<Diagnosis> matchNarrowInputs(const Rule& rule, const Samples& samples,
                                           const Progress& progress) {
  const Reference& reference = rule.reference();
  // Whoever narrows the inputs sums in float32, and may store the result in the narrow type.
  Premises premises = rule.premises();
  premises.sums = DType::F32;
  premises.arithmetic.truncates = true;
  for (const DType stored : {DType::F32, DType::F16, DType::BF16}) {
    if (!storable(formatOf(stored), samples)) continue;
    if (traits(stored).precision.digits < traits(premises.stored).precision.digits)
      premises.stored = stored;
    const Rule narrow(reference, premises);
    for (const Format& format : inputFormats()) {
      if (!isNarrower(format, rule) ||
          (stored != DType::F32 && format.name != traits(stored).longName))
        continue;
      const auto simulate = [&](const Sample& sample) {
        return inputError(reference, sample.element, format, progress);
      };
      // The wider allowance must not do the explaining on its own.
      const bool matters =
          isDoublePrecision(reference.problem().dtype) || stored != DType::F32 ||
          std::abs(samples[0].error - simulate(samples[0])) < std::abs(samples[0].error) / 2;
      if (matters && explains(samples, simulate, [&](const Sample& sample) {
            return narrow.allowance(sample.expected);
          }))
        return narrowInputs(format);
    }
  }
  return std::nullopt;
}

/// Adds the orders of vector code, whose lanes grow large where the terms' signs alternate.
std::vector<Order> withLanes(std::vector<Order> orders) {
  for (Index lanes = 2; lanes <= 32; lanes *= 2) orders.push_back({1, lanes});
  return orders;
}

/// The 16-bit formats in which this output can have been summed.
std::vector<Format> sumFormats(const Rule& rule, const Samples& samples) {
  const Problem& problem = rule.reference().problem();
  const bool scaled = problem.alpha != 1.0 || problem.readsAddend();
  std::vector<Format> formats;
  for (const DType type : {DType::BF16, DType::F16}) {
    const bool fits = storable(formatOf(type), samples);
    if (traits(problem.dtype).bytes != 2 ? fits : type == problem.dtype && (fits || scaled))
      formats.push_back(formatOf(type));
  }
  return formats;
}

/// Root mean squares over the samples, each relative to its own partial sums.
struct Sizes {
  double simulated = 0, difference = 0, values = 0;
  std::vector<double> observed;  ///< In order.
};

Sizes compareWithSums(const Format& format, Order order, const Rule& rule, const Samples& samples,
                      const Progress& progress) {
  Sizes sizes;
  for (const Sample& sample : samples) {
    const double scale = std::abs(rule.reference().problem().alpha) * sample.expected.peak +
                         sizeOf(sample.expected.addend) + sample.allowance;
    const Value error = sumError(rule.reference(), sample.element, format, order, progress);
    sizes.observed.push_back(std::abs(sample.error) / scale);
    sizes.simulated += std::norm(error / scale);
    sizes.difference += std::norm((sample.error - error) / scale);
    sizes.values += std::norm(sample.expected.value / scale);
  }
  for (double* sum : {&sizes.simulated, &sizes.difference, &sizes.values})
    *sum = std::sqrt(*sum / static_cast<double>(samples.size()));
  std::ranges::sort(sizes.observed);
  return sizes;
}

}  // namespace

std::optional<Diagnosis> matchNarrowArithmetic(const Rule& rule, const Samples& samples,
                                               const Progress& progress) {
  if (auto found = matchNarrowInputs(rule, samples, progress)) return found;
  const Index terms = rule.reference().termCount();
  const auto matches = [&](const Format& format, Order order) {
    const auto simulate = [&](const Sample& sample) {
      return sumError(rule.reference(), sample.element, format, order, progress);
    };
    return explains(samples, simulate, &Sample::allowance);
  };
  for (const Format& format : sumFormats(rule, samples)) {
    // Scalar code rounds after each term, and tensor cores after 8 or 16.
    for (const Order order : withLanes({{std::max<Index>(terms, 1)}, {1}, {8}, {16}})) {
      if (matches(format, order))
        return narrowSums(format, order.block >= terms ? "rounded to" : "kept in");
    }
    // Split-K may store its parts in 16 bits, and autograd does so for each item of a broadcast.
    for (Index parts = 2; parts <= std::min<Index>(terms, 32); ++parts) {
      if (terms % parts == 0 && matches(format, {.block = terms / parts, .apart = true}))
        return narrowSums(format, fmt::format("made in {} parts, each rounded to", parts));
    }
  }
  return std::nullopt;
}

std::optional<Diagnosis> resembleNarrowSums(const Rule& rule, const Samples& samples,
                                            const Progress& progress) {
  if (!samples[0].isFinite()) return std::nullopt;
  std::vector<Order> orders = withLanes({});
  // Split and pairwise sums round as seldom as long blocks do.
  for (Index block = 1; block < rule.reference().termCount(); block *= 4) orders.push_back({block});
  const size_t wrong = std::ranges::count_if(
      samples, [](const Sample& sample) { return std::abs(sample.error) > sample.allowance; });
  for (const Format& format : sumFormats(rule, samples)) {
    for (const Order order : orders) {
      const auto [simulated, difference, values, observed] =
          compareWithSums(format, order, rule, samples, progress);
      const double median = observed[observed.size() / 2];
      // Where such sums lose the value itself, or samples are few, any wrong output is of that
      // size.
      const bool telling = simulated <= values / 8 && samples.size() >= 8 && wrong >= 3;
      if (std::isfinite(simulated) &&
          (difference <= simulated / 10 ||
           (telling && median > simulated / 4 && median < simulated * 2 &&
            observed.back() < simulated * 10))) {
        return Diagnosis{"narrow-accumulator",
                         fmt::format("The errors are those of sums kept in {}.", format.name)};
      }
    }
  }
  return std::nullopt;
}

std::optional<Diagnosis> findHiddenNarrowInputs(const Rule& rule, const Samples& samples,
                                                const Progress& progress) {
  for (const Format& format : inputFormats()) {
    if (!isNarrower(format, rule)) continue;
    std::vector<Value> predicted;
    for (const Sample& sample : samples) {
      const Value error = inputError(rule.reference(), sample.element, format, progress);
      if (!(std::abs(sample.error - error) <= sample.allowance)) break;
      predicted.push_back(error);
    }
    if (predicted.size() == samples.size() && correlates(samples, predicted))
      return narrowInputs(format);
  }
  return std::nullopt;
}

std::optional<Diagnosis> findHiddenNarrowSums(const Rule& rule, const Samples& samples,
                                              const Progress& progress) {
  for (const Format& format : sumFormats(rule, samples)) {
    const auto misrounded = std::ranges::count_if(samples, [&](const Sample& sample) {
      return sample.output != format.apply(sample.expected.value);
    });
    if (samples.size() < 32 || misrounded < 4) continue;  // With fewer, chance could do it.
    for (const Order order : withLanes({{1}, {8}, {16}})) {
      const auto matches = [&](const Sample& sample) {
        const Value error = sumError(rule.reference(), sample.element, format, order, progress);
        return std::abs(sample.error - error) <= rule.outputUlp(sample.expected) / 64;
      };
      if (std::ranges::all_of(samples, matches)) return narrowSums(format);
    }
  }
  return std::nullopt;
}

bool noWorseThanSumsIn(const Format& format, const Rule& rule, const Samples& samples,
                       const Progress& progress) {
  // One sum's error may be near zero by luck.
  const double typical = samples.size() < 8
                             ? format.precision.unitRoundoff() *
                                   std::sqrt(static_cast<double>(rule.reference().termCount()))
                             : 0;
  return std::ranges::any_of(withLanes({{1}}), [&](Order order) {
    const Sizes sizes = compareWithSums(format, order, rule, samples, progress);
    return !(sizes.observed[sizes.observed.size() / 2] > 2 * std::max(sizes.simulated, typical));
  });
}

}  // namespace matlens
