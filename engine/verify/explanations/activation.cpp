#include <numbers>

#include "engine/verify/explanations/explanation.h"

// An activation that was left on.
namespace matlens {
namespace {

struct Activation {
  std::string_view name;
  double (*apply)(double);
};

/// A fixed list, since some function of the right value gives any output.
constexpr std::array<Activation, 4> activations{{
    {"a ReLU", [](double x) { return std::max(x, 0.0); }},
    {"a GELU", [](double x) { return x * std::erfc(-x / std::numbers::sqrt2) / 2; }},
    {"a GELU in its tanh form",
     [](double x) {
       return x * (1 + std::tanh(std::sqrt(2 / std::numbers::pi) * (x + 0.044715 * x * x * x))) / 2;
     }},
    {"a SiLU", [](double x) { return x / (1 + std::exp(-x)); }},
}};

}  // namespace

Findings explainActivation(const Evidence& evidence) {
  // Zeros in a few negative places, or in all places, are more likely to be unwritten.
  const auto isPositive = [](const Sample& sample) { return sample.output.real() > 0; };
  if (isComplex(evidence.rule.oracle().dtype) || evidence.suspects.size() < 8 ||
      std::ranges::none_of(joined(evidence.wrong, evidence.right), isPositive))
    return {};
  for (const Activation& activation : activations) {
    const Fit fit = evidence.fitOf([&](const Sample& sample) {
      const double right = sample.expected.value.real();
      return shifted(sample.expected, activation.apply(right) - right);
    });
    if (fit == Fit::Exact)
      return {{Cause::Activation, fit,
               fmt::format("The output is the right one after {}.", activation.name)}};
  }
  return {};
}

}  // namespace matlens
