#include "engine/verify/blind_spots.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/faults/faulty_product.h"
#include "engine/verify/formats.h"
#include "engine/verify/premises.h"
#include "engine/verify/samples.h"

namespace matlens {
namespace {

/// The ids of common faults that give the right values on this data.
std::vector<std::string> hiddenFaults(const Rule& rule, const Tensor& output,
                                      const Progress& progress) {
  const Reference& reference = rule.reference();
  const FaultyProduct product(reference.problem(), reference.operands());
  Samples samples;
  for (const Index element : spreadOver(0, output.size(), 48, 16 * reference.termCount()))
    samples.push_back(takeSample(rule, output, element));
  samples.push_back(takeSample(rule, output, output.size() - 1));
  std::ranges::reverse(samples);
  std::vector<std::string> ids;
  for (const Fault& fault : faultsOf(reference.problem())) {
    const auto hides = [&](const Sample& sample) {
      const auto predicted =
          progress.cancelled() ? std::nullopt : product.at(fault, sample.element);
      return predicted &&
             rule.assess(sample.expected, roundTo(DType::C128, predicted->value)).share <= 1;
    };
    if (fault.common && std::ranges::count(ids, fault.id) == 0 &&
        std::ranges::all_of(samples, hides))
      ids.push_back(fault.id);
  }
  return ids;
}

}  // namespace

std::vector<std::string> findBlindSpots(const Rule& rule, const Tensor& output,
                                        const Progress& progress) {
  if (output.size() == 0) return {};
  const Reference& reference = rule.reference();
  const Geometry& g = reference.geometry();
  std::vector<std::string> spots;
  if (const auto ids = hiddenFaults(rule, output, progress); !ids.empty()) {
    spots.push_back(fmt::format(
        "On these values, some faults would give the same output ({}). Random values expose most.",
        fmt::join(ids, ", ")));
  }
  const auto& [a, b, addend] = reference.operands();
  if (traits(a.dtype()).bytes > 2 && holdsOnly(a, tf32Format.precision) &&
      holdsOnly(b, tf32Format.precision)) {
    spots.emplace_back("The operands are exact in TF32, so rounding them to it would not show.");
  }
  if (elementCount(g.batch) == 1)
    spots.emplace_back("With a single batch item, a wrong batch stride or pairing would not show.");
  if (g.depth > 1 && (g.rows == g.depth || g.columns == g.depth)) {
    spots.emplace_back(
        "With a square operand, one size or leading dimension in place of another would not show.");
  }
  std::vector<std::string_view> whole;
  for (const auto& [name, size] :
       {std::pair("M", g.rows), std::pair("K", g.depth), std::pair("N", g.columns)}) {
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
