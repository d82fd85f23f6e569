#include "engine/verify/blind_spots.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/text.h"
#include "engine/operations/product/faulty_product.h"
#include "engine/verify/digits.h"
#include "engine/verify/samples.h"

namespace matlens {
namespace {

/// The ids of common faults that give the right values on this data.
std::vector<std::string_view> hiddenFaults(const Rule& rule, const Samples& samples,
                                           const Progress& progress) {
  if (rule.oracle().asMatmul() == nullptr) return {};
  const FaultyProduct product(rule.reference());
  std::vector<std::string_view> ids;
  for (const Fault& fault : faultsOf(product.matmul())) {
    const auto hides = [&](const Sample& sample) {
      const auto predicted =
          progress.cancelled() ? std::nullopt : product.at(fault, sample.element);
      return predicted &&
             rule.assess(sample.expected, rule.method().store.apply(predicted->value)).share <= 1;
    };
    if (fault.common && std::ranges::count(ids, nameOf(fault.cause)) == 0 &&
        std::ranges::all_of(samples, hides))
      ids.push_back(nameOf(fault.cause));
  }
  return ids;
}

/// How large a fault rounding could hide, if that is half an average term or more.
std::optional<std::string> hiddenSize(const Rule& rule, Samples samples, Index elements) {
  const double alpha = sizeOf(rule.reference().epilogue().alpha);
  // Among many elements, some lie so near a tie that the output's own rounding hides nothing.
  const auto sizeAt = [&](const Sample& one) {
    return one.assessment.tolerance +
           one.assessment.range.radius * std::min(1.0, 8 / static_cast<double>(elements));
  };
  const auto shareAt = [&](const Sample& one) {
    return sizeAt(one) / (alpha * one.expected.magnitude);
  };
  std::erase_if(samples, [&](const Sample& one) { return !std::isfinite(shareAt(one)); });
  if (samples.empty()) return std::nullopt;
  std::ranges::sort(samples, {}, shareAt);
  const Sample& typical = samples[samples.size() / 2];
  const double terms = shareAt(typical) * static_cast<double>(rule.oracle().depth);
  if (terms < 0.5) return std::nullopt;
  return fmt::format(
      "This data could hide a fault of up to about {} in an element, as much as {}, if it looks "
      "like "
      "rounding. Small whole numbers make the check exact.",
      formatNumber(sizeAt(typical), 2),
      countOf(std::llround(std::min(terms, 1e18)), "average term"));
}

}  // namespace

std::vector<std::string> findBlindSpots(const Rule& rule, const Tensor& output,
                                        const Progress& progress) {
  if (output.size() == 0) return {};
  const Oracle& oracle = rule.oracle();
  const OutputGrid& g = oracle.grid;
  Samples samples{takeSample(rule, output, output.size() - 1, progress)};
  for (const Index element : spreadOver(0, output.size(), 48, 16 * oracle.termCount()))
    samples.push_back(takeSample(rule, output, element, progress));
  std::vector<std::string> spots;
  if (auto size = hiddenSize(rule, samples, output.size())) spots.push_back(std::move(*size));
  if (const auto ids = hiddenFaults(rule, samples, progress); !ids.empty()) {
    spots.push_back(fmt::format(
        "On these values, some faults would give the same output ({}). Random values expose most.",
        fmt::join(ids, ", ")));
  }
  const auto& [a, b, addend] = oracle.operands;
  if (traits(a.dtype()).precision.digits > toTf32.precision.digits &&
      holdsOnly(a, toTf32.precision) && holdsOnly(b, toTf32.precision)) {
    spots.emplace_back("The operands are exact in TF32, so rounding them to it would not show.");
  }
  if (elementCount(g.batch) == 1)
    spots.emplace_back("With a single batch item, a wrong batch stride or pairing would not show.");
  if (oracle.depth > 1 && (g.rows == oracle.depth || g.columns == oracle.depth)) {
    spots.emplace_back(
        "With a square operand, one size or leading dimension in place of another would not show.");
  }
  std::vector<std::string_view> whole;
  for (const auto& [name, size] :
       {std::pair("M", g.rows), std::pair("K", oracle.depth), std::pair("N", g.columns)}) {
    if (size > 0 && size % 16 == 0) whole.emplace_back(name);
  }
  if (!whole.empty()) {
    spots.push_back(
        fmt::format("With {} a multiple of 16, the code for remainders may not have run.",
                    fmt::join(whole, " and ")));
  }
  return spots;
}

}  // namespace matlens
