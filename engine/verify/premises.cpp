#include "engine/verify/premises.h"

#include <algorithm>
#include <cmath>

#include "engine/verify/formats.h"
#include "engine/verify/samples.h"

namespace matlens {
namespace {

constexpr Index chunk = 256;

template <class Test>
bool allParts(const Tensor& tensor, Test test) {
  std::array<double, 2 * chunk> parts{};
  for (Index first = 0; first < tensor.size(); first += chunk) {
    tensor.read(first, 1, std::min(chunk, tensor.size() - first), parts.data());
    if (!std::ranges::all_of(parts, test)) return false;
  }
  return true;
}

Result<Tensor> narrowed(const Tensor& tensor, const Format& format, const Progress& progress) {
  MATLENS_TRY(Tensor copy, Tensor::allocate(tensor.dtype(), tensor.shape()));
  for (Index i = 0; i < tensor.size() && !progress.cancelled(); ++i)
    copy.set(i, format.apply(tensor.at(i)));
  return copy;
}

std::string_view intendedInputs(const Problem& problem, const Arithmetic& arithmetic) {
  constexpr std::array<std::string_view, intendedNames.size()> names{
      "", "TF32", "float16", "bfloat16", "float16", "bfloat16"};
  return arithmetic.foreign ? names[static_cast<size_t>(problem.intended)] : "";
}

/// The way of rounding to the named format that fits best, unless not rounding fits better still.
const Format* bestRounding(std::string_view name, const Rule& rule, const Tensor& output,
                           const Progress& progress) {
  const Samples samples = spreadSamples(rule, output, -1, progress);
  // The median, so that a few wrong elements have no say.
  const auto misfit = [&](const Format* format) {
    std::vector<double> shares{0};
    for (const Sample& sample : samples) {
      const Value error =
          format != nullptr ? inputError(rule.reference(), sample.element, *format, progress) : 0;
      const double share = std::abs(sample.error - error) / sample.allowance;
      shares.push_back(std::isnan(share) ? HUGE_VAL : share);
    }
    std::ranges::sort(shares);
    // Ties are rounded differently in only a few sums.
    return std::pair(std::max(shares[shares.size() / 2], 0.25), shares.back());
  };
  const Format* best = nullptr;
  auto least = misfit(nullptr);
  for (const Format& format : inputFormats()) {
    if (format.name != name) continue;
    if (const auto own = misfit(&format); own < least)
      std::tie(best, least) = std::pair(&format, own);
  }
  return best;
}

/// Widens the premises by what was lost where a tensor came as printed digits.
void allowForPrinting(const Reference& reference, Premises& premises) {
  const Problem& problem = reference.problem();
  const auto& [a, b, addend] = reference.operands();
  const auto isPrinted = [](const Operand& operand) {
    return operand.file && !operand.file->printed.isExact();
  };
  const auto largest = [](const Tensor& tensor) {
    double most = 0;
    allParts(tensor, [&](double part) {
      return (most = std::isfinite(part) ? std::max(most, std::abs(part)) : most) >= 0;
    });
    return most * static_cast<double>(traits(tensor.dtype()).parts);
  };
  const auto lost = [&](const Operand& operand, double size) {
    return isPrinted(operand) ? operand.file->printed.errorAt(size) : 0;
  };
  if (isPrinted(problem.a) || isPrinted(problem.b)) {
    const double x = largest(a), y = largest(b);
    premises.printedInputs =
        std::abs(problem.alpha) * static_cast<double>(reference.termCount()) *
        ((x + lost(problem.a, x)) * lost(problem.b, y) + lost(problem.a, x) * y);
  }
  if (problem.readsAddend() && isPrinted(*problem.addend))
    premises.printedInputs += std::abs(problem.beta) * lost(*problem.addend, largest(addend));
  if (problem.checked->encoding == Encoding::Text) premises.stored = problem.types().out;
  premises.printedOutput = problem.checked->printed;
  premises.integerData &= premises.printedOutput.isExact() && premises.printedInputs == 0;
}

/// NumPy has no bfloat16, so 16-bit tensors are often saved in a wider type.
std::optional<DType> disguisedType(const Reference& reference, const Tensor& output) {
  const DType own = reference.problem().dtype;
  const auto& [a, b, addend] = reference.operands();
  for (const DType type : {DType::BF16, DType::F16}) {
    const Precision& precision = traits(type).precision;
    // Round numbers fit any type, and so prove nothing.
    const Precision coarser{precision.digits - 1, -1022, 1023};
    const auto uses = [&](const Tensor& tensor) {
      return holdsOnly(tensor, precision) && !holdsOnly(tensor, coarser);
    };
    if ((type == own ||
         (traits(own).bytes > 2 && uses(a) && uses(b) && !hasIntegerData(reference))) &&
        holdsOnly(output, precision))
      return type;
  }
  return std::nullopt;
}

}  // namespace

bool hasIntegerData(const Reference& reference) {
  const Problem& problem = reference.problem();
  const auto isWhole = [](double value) { return value == std::trunc(value); };
  const Value beta = problem.readsAddend() ? problem.beta : 0;
  const auto& [a, b, addend] = reference.operands();
  return std::ranges::all_of(
             std::array{problem.alpha.real(), problem.alpha.imag(), beta.real(), beta.imag()},
             isWhole) &&
         allParts(a, isWhole) && allParts(b, isWhole) && allParts(addend, isWhole);
}

bool holdsOnly(const Tensor& tensor, const Precision& precision) {
  return allParts(tensor,
                  [&](double part) { return precision.round(part) == part || std::isnan(part); });
}

std::optional<DType> intendedSums(const Problem& problem, const Arithmetic& arithmetic) {
  if (!arithmetic.foreign || problem.intended < Intended::F16Sums) return std::nullopt;
  return problem.intended == Intended::F16Sums ? DType::F16 : DType::BF16;
}

Result<Rule> chooseRule(const Reference& reference, bool integerData, const Candidate& candidate,
                        const Progress& progress) {
  const Problem& problem = reference.problem();
  Premises premises{candidate.output.dtype(), traits(problem.dtype).accumulator,
                    candidate.arithmetic, integerData};
  if (!candidate.arithmetic.foreign) return Rule(reference, premises);

  if (candidate.arithmetic.fromFile) allowForPrinting(reference, premises);
  const auto disguised = traits(premises.stored).bytes > 2 && !problem.outDtype
                             ? disguisedType(reference, candidate.output)
                             : std::nullopt;
  if (disguised) std::tie(premises.stored, premises.sums) = std::pair(*disguised, DType::F32);
  if (disguised || traits(problem.dtype).bytes == 2)
    premises.arithmetic.truncates = premises.arithmetic.flushes = true;
  const std::string_view inputs = intendedInputs(problem, candidate.arithmetic);
  if (inputs.empty()) return Rule(reference, premises);

  premises.sums = DType::F32;
  premises.arithmetic.truncates = true;
  for (const DType type : {DType::F16, DType::BF16}) {
    if (inputs == traits(type).longName && traits(premises.stored).bytes > 2 &&
        holdsOnly(candidate.output, traits(type).precision))
      premises.stored = type;
  }
  Rule unrounded(reference, premises);
  const Format* format = bestRounding(inputs, unrounded, candidate.output, progress);
  if (format == nullptr) return unrounded;
  Operands operands = reference.operands();
  MATLENS_TRY(operands.a, narrowed(operands.a, *format, progress));
  MATLENS_TRY(operands.b, narrowed(operands.b, *format, progress));
  return Rule(Reference(problem, std::move(operands)), premises);
}

std::vector<std::string> describeConcessions(const Rule& rule, const Reference& original,
                                             DType outputType) {
  const Premises& premises = rule.premises();
  const Problem& problem = original.problem();
  std::vector<std::string> list;
  if (rule.reference().operands().a.data() != original.operands().a.data()) {
    list.push_back(
        fmt::format("the declared {} inputs", intendedInputs(problem, premises.arithmetic)));
  }
  if (traits(premises.sums).bytes == 2)
    list.push_back(fmt::format("the declared {} sums", traits(premises.sums).longName));
  if (!premises.printedOutput.isExact() || premises.printedInputs > 0) {
    list.emplace_back("the digits that were not printed");
  } else if (premises.stored != outputType && traits(premises.stored).bytes == 2) {
    list.push_back(fmt::format("{} values saved as {}", traits(premises.stored).longName,
                               traits(outputType).longName));
  } else if (traits(outputType).precision.digits < traits(problem.dtype).precision.digits) {
    list.push_back(fmt::format("an output stored as {}", traits(outputType).longName));
  }
  if (premises.arithmetic.truncates) list.emplace_back("tensor cores that truncate as they sum");
  if (premises.arithmetic.flushes) list.emplace_back("subnormals taken as zero");
  return list;
}

}  // namespace matlens
