#include "engine/verify/narrow.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <set>

namespace matlens {
namespace {

enum class Rounding { Even, Away, Truncate };

struct Format {
  std::string_view name;
  Precision precision;
  Rounding rounding = Rounding::Even;

  double apply(double value) const {
    if (rounding == Rounding::Truncate) return precision.truncate(value);
    return precision.round(rounding == Rounding::Away ? value * (1 + 0x1p-40) : value);
  }
};

constexpr Precision tf32{11, -126, 127};

Format formatOf(DType type, Rounding rounding = Rounding::Even) {
  return {traits(type).longName, traits(type).precision, rounding};
}

struct Sample {
  Index element;
  Expected expected;
  Value output;
  Value error;
  double allowance;
};

class Simulator {
 public:
  Simulator(const Reference& reference, const Progress& progress)
      : reference_(reference), progress_(progress) {}

  /// The error that rounding the inputs causes, for each format.
  std::vector<Value> inputErrors(const Sample& sample, std::span<const Format> formats) const {
    std::vector<Value> errors(formats.size());
    forEachPart(sample, [&](Value direction, const Terms& terms) {
      for (size_t f = 0; f < formats.size(); ++f) {
        double error = 0;
        for (size_t k = 0; k < terms.a.size(); ++k) {
          const double a = formats[f].apply(terms.a[k]);
          error += a * (formats[f].apply(terms.b[k]) - terms.b[k]) + (a - terms.a[k]) * terms.b[k];
        }
        errors[f] += direction * error;
      }
    });
    return errors;
  }

  /// The error of rounding the running sum after every `block` terms.
  Value sumError(const Sample& sample, const Format& format, size_t block) const {
    Value error;
    Value part;
    double sum = 0;
    forEachPart(sample, [&](Value direction, const Terms& terms) {
      if (std::exchange(part, direction) != direction) sum = 0;
      for (size_t k = 0; k < terms.a.size(); ++k) {
        sum += terms.a[k] * terms.b[k];
        if ((k + 1) % block != 0 && k + 1 != terms.a.size()) continue;
        error += direction * (format.apply(sum) - sum);
        sum = format.apply(sum);
      }
    });
    return error;
  }

 private:
  /// `direction` is what a unit of error in that part does to the output.
  void forEachPart(const Sample& sample,
                   const std::function<void(Value, const Terms&)>& visit) const {
    const Problem& problem = reference_.problem();
    for (Index part = 0; part < traits(problem.dtype).parts; ++part) {
      const Value direction = problem.alpha * (part == 0 ? Value(1) : Value(0, 1));
      reference_.readTerms(sample.element, part, false, progress_,
                           [&](const Terms& terms) { visit(direction, terms); });
    }
  }

  const Reference& reference_;
  const Progress& progress_;
};

/// The worst element, then distinct finite ones spread over Out. Nothing if the worst is not
/// finite.
std::vector<Sample> takeSamples(const Reference& reference, const Rule& rule, const Tensor& output,
                                Index worst, const Progress& progress) {
  const Index wanted = std::min<Index>(output.size(), 64);
  std::vector<Sample> samples;
  std::set<std::pair<double, double>> seen;
  for (Index i = -1; i < wanted && !progress.cancelled(); ++i) {
    // One element from each stretch, at a golden-ratio position so that columns vary.
    const Index stretch = output.size() / wanted;
    const double position = std::fmod(static_cast<double>(i) * std::numbers::phi, 1.0);
    const Index element =
        i < 0 ? worst : i * stretch + static_cast<Index>(position * static_cast<double>(stretch));
    const Expected expected = reference.at(element);
    const Value value = output.at(element);
    const Value error = expected.errorOf(value);
    if (!std::isfinite(std::abs(error))) {
      if (i < 0) break;
    } else if (seen.emplace(expected.value.real(), value.real()).second) {
      samples.push_back({element, expected, value, error, rule.allowance(expected)});
    }
  }
  return samples;
}

/// Whether `predicted` accounts for most of the variation in the errors. Means are removed first,
/// since honest rounding has a bias of its own.
bool correlates(std::span<const Sample> samples, std::span<const Value> predicted) {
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

std::optional<Diagnosis> findNarrowInputs(const Simulator& simulator,
                                          std::span<const Sample> samples, DType type,
                                          bool rejected) {
  std::vector<Format> formats{formatOf(DType::F32),
                              {"TF32", tf32},
                              {"TF32", tf32, Rounding::Away},
                              {"TF32", tf32, Rounding::Truncate},
                              formatOf(DType::F16),
                              formatOf(DType::BF16),
                              formatOf(DType::BF16, Rounding::Truncate)};
  std::erase_if(formats, [&](const Format& format) {
    return format.precision.digits >= traits(type).precision.digits;
  });
  if (formats.empty()) return std::nullopt;
  std::vector<std::vector<Value>> predicted(formats.size());
  for (const Sample& sample : samples) {
    const std::vector<Value> errors = simulator.inputErrors(sample, formats);
    for (size_t f = 0; f < formats.size(); ++f) predicted[f].push_back(errors[f]);
  }
  // Whoever narrows float64 inputs sums in float32.
  const double slack = isDoublePrecision(type) ? 0x1p29 : 1;
  for (size_t f = 0; f < formats.size(); ++f) {
    const Value worst = samples[0].error;
    bool fits = rejected ? slack > 1 || std::abs(worst - predicted[f][0]) < std::abs(worst)
                         : correlates(samples, predicted[f]);
    for (size_t i = 0; i < samples.size(); ++i) {
      fits &= std::abs(samples[i].error - predicted[f][i]) <= slack * samples[i].allowance;
    }
    if (fits && slack > 1) {
      fits = std::ranges::all_of(samples,
                                 [](const Sample& sample) {
                                   return roundTo(DType::C64, sample.output) == sample.output;
                                 }) ||
             correlates(samples, predicted[f]);
    }
    if (fits) {
      return Diagnosis{
          "narrow-inputs",
          fmt::format("The output matches inputs {} to {}.",
                      formats[f].rounding == Rounding::Truncate ? "truncated" : "rounded",
                      formats[f].name)};
    }
  }
  return std::nullopt;
}

/// The order of a narrow sum is unknown, so only the size of its errors can be compared.
bool sumsFit(const Simulator& simulator, std::span<const Sample> samples, const Format& format,
             size_t block) {
  std::vector<double> observed;
  double simulated = 0, difference = 0, values = 0;
  for (const Sample& sample : samples) {
    const Value error = simulator.sumError(sample, format, block);
    observed.push_back(std::abs(sample.error) / sample.allowance);
    simulated += std::norm(error / sample.allowance);
    difference += std::norm((sample.error - error) / sample.allowance);
    values += std::norm(sample.expected.value / sample.allowance);
  }
  if (!std::isfinite(simulated)) return false;
  if (difference <= simulated / 100) return true;
  // Where such sums lose the value itself, or samples are few, any wrong output is of that size.
  if (simulated > values / 100 || samples.size() < 8) return false;
  const double typical = std::sqrt(simulated / static_cast<double>(samples.size()));
  std::ranges::sort(observed);
  const double median = observed[observed.size() / 2];
  return median > typical / 8 && median < typical * 2 && observed.back() < typical * 16;
}

std::optional<Diagnosis> findNarrowSums(const Simulator& simulator, std::span<const Sample> samples,
                                        const Problem& problem) {
  const bool scaled = problem.alpha != 1.0 || problem.readsAddend();
  for (const DType type : {DType::F16, DType::BF16}) {
    const Format format = formatOf(type);
    const bool storable = std::ranges::all_of(samples, [&](const Sample& sample) {
      return format.apply(sample.output.real()) == sample.output.real();
    });
    const bool plausible =
        traits(problem.dtype).bytes != 2 ? storable : type == problem.dtype && (storable || scaled);
    // Scalar code rounds after each term, and tensor cores after 16.
    if (plausible &&
        (sumsFit(simulator, samples, format, 1) || sumsFit(simulator, samples, format, 16))) {
      return Diagnosis{"narrow-accumulator",
                       fmt::format("The errors are those of sums kept in {}.", format.name)};
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Diagnosis> findNarrowArithmetic(const Reference& reference, const Rule& rule,
                                              const Tensor& output, const Verdict& verdict,
                                              const Progress& progress) {
  const bool rejected = verdict.beyond > 0;
  const DType type = reference.problem().dtype;
  // Rounded inputs cannot hide in the far smaller allowance of float64, nor matter beside 16 bits.
  const bool canHide = traits(type).precision.digits == 24;
  if (verdict.share.element < 0 || !(rejected || canHide)) return std::nullopt;
  const auto samples = takeSamples(reference, rule, output, verdict.share.element, progress);
  if (samples.empty()) return std::nullopt;
  const Simulator simulator(reference, progress);
  if (auto found = findNarrowInputs(simulator, samples, type, rejected)) return found;
  return rejected ? findNarrowSums(simulator, samples, reference.problem()) : std::nullopt;
}

}  // namespace matlens
