#include <algorithm>
#include <cmath>

#include "engine/core/text.h"
#include "engine/operations/product/product_indices.h"
#include "engine/verify/explanations/explanation.h"

// Faults that show in where the wrong elements lie and what they hold, whatever caused them.
namespace matlens {
namespace {

bool same(Value one, Value other) {
  return one == other || (std::isnan(std::abs(one)) && std::isnan(std::abs(other)));
}

std::string describeEdge(const WrongRegion::Edge& edge) {
  const auto last = [](Index count, std::string_view noun) {
    return "last " + (count == 1 ? std::string(noun) : countOf(count, noun));
  };
  const std::string columns = last(edge.columns, "column") + (edge.perHead ? " of each head" : "");
  return edge.columns == 0 ? last(edge.rows, "row")
         : edge.rows == 0  ? columns
                           : last(edge.rows, "row") + " and the " + columns;
}

/// Whether a run of one value, to the end of Out, starts just at `element`.
bool blankFrom(const Tensor& output, Index element) {
  const Value blank = output.at(output.size() - 1);
  const auto isBlank = [&](Index at) { return same(output.at(at), blank); };
  return !isBlank(element - 1) && isBlank(element) &&
         std::ranges::all_of(spreadOver(element, output.size(), 32, 1), isBlank);
}

/// Elements that hold one value, whatever belongs there.
Findings findUnwritten(const Evidence& evidence) {
  const Samples& wrong = evidence.wrong;
  const WrongRegion& region = *evidence.region;
  const OutputGrid& grid = evidence.rule.oracle().grid;
  const Value blank = wrong[wrong.size() / 2].output;
  const size_t alike = std::ranges::count_if(
      wrong, [&](const Sample& sample) { return same(sample.output, blank); });
  // Any other value is a poison only if it stands where different values belong, or far from all.
  const bool usual = blank == 0.0 || std::isnan(std::abs(blank));
  const bool stands = std::ranges::count_if(evidence.suspects, [](const Sample& one) {
                        return one.assessment.share > 3;
                      }) >= 3;
  const bool poison = std::isfinite(std::abs(blank)) && region.count > 1 &&
                      (stands || std::abs(blank) > 1e3 * wrong[0].expected.magnitude);
  // Zeros just where the right values are negative were computed.
  const auto isNegative = [](const Sample& one) { return one.expected.value.real() < 0; };
  const bool bySign = blank == 0.0 && evidence.suspects.size() >= 16 && !evidence.right.empty() &&
                      std::ranges::all_of(wrong, isNegative) &&
                      std::ranges::none_of(evidence.right, isNegative);
  if (10 * alike < 9 * wrong.size() || !(usual || poison) || bySign) return {};
  const std::string value = blank == 0.0 ? "zero" : usual ? "NaN" : formatValue(blank, 6);
  const bool whole = std::ranges::all_of(
      evidence.right, [&](const Sample& one) { return same(one.output, blank); });
  if (whole) {
    return {{Cause::Unwritten, Fit::Exact,
             fmt::format("The whole output is {}, as if nothing was written.", value)}};
  }
  return {{Cause::Unwritten, Fit::Exact,
           fmt::format("{} {} {} {}, as if never written.", countOf(region.count, "element"),
                       region.fillsEdge(grid) ? "in the " + describeEdge(*region.edge)
                                              : "within " + describeBox(region.box, grid.shape),
                       region.count == 1 ? "is" : "are", value)}};
}

Findings findIsolated(const Evidence& evidence, Fit fit) {
  const WrongRegion& region = *evidence.region;
  const OutputGrid& grid = evidence.rule.oracle().grid;
  const Index elements = elementCount(grid.shape);
  const bool few = region.count <= std::max(std::min<Index>(elements / 4, 8), elements / 100);
  const Sample& worst = evidence.wrong[0];
  // A few that are barely wrong are rather the tip of a small error everywhere.
  if (!few || (region.isSolid() && region.count > 2) || region.fillsEdge(grid) ||
      (worst.assessment.share < 2 && worst.assessment.tolerance > 0))
    return {};
  return {{Cause::Isolated, fit,
           fmt::format("{} wrong, as after a race or a stray write: Out{} is {} instead of {}.",
                       region.count == 1 ? "One element is"
                                         : formatCount(region.count) + " scattered elements are",
                       formatShape(unravel(worst.element, grid.shape)),
                       formatValue(worst.output, 7), formatValue(worst.expected.value, 7))}};
}

/// A few scattered blanks were rather overwritten than never written, unless they end the output.
Findings findBlanks(const Evidence& evidence) {
  Findings found = findUnwritten(evidence);
  if (found.empty() || evidence.region->last + 1 == evidence.output.size()) return found;
  for (const Finding& isolated : findIsolated(evidence, Fit::Exact))
    found.insert(found.begin(), isolated);
  return found;
}

}  // namespace

Findings explainBlanks(const Evidence& evidence) {
  return evidence.wrong[0].isFinite() ? findBlanks(evidence) : Findings();
}

Findings explainNans(const Evidence& evidence) {
  return evidence.wrong[0].isFinite() ? Findings() : findBlanks(evidence);
}

Findings explainIsolated(const Evidence& evidence) { return findIsolated(evidence, Fit::Place); }

Findings explainEdge(const Evidence& evidence) {
  if (!evidence.region->fillsEdge(evidence.rule.oracle().grid)) return {};
  return {{Cause::EdgeTile, Fit::Place,
           fmt::format("All errors lie in the {}: look at the code for partial tiles.",
                       describeEdge(*evidence.region->edge))}};
}

Findings explainIndexLimit(const Evidence& evidence) {
  const WrongRegion& region = *evidence.region;
  const Tensor& output = evidence.output;
  const OutputGrid& g = evidence.rule.oracle().grid;
  const Matmul* matmul = evidence.rule.oracle().asMatmul();
  const Site site = g.siteOf(region.first);
  const Index matrix = g.rows * g.heads * g.columns;
  // It is striking where other faults do not begin by chance.
  const auto found = [](std::string_view place, int bits, bool striking) {
    return Findings{{Cause::IndexLimit, striking ? Fit::Exact : Fit::Coincidence,
                     fmt::format("The errors begin at {}, the limit of {} {}-bit index.", place,
                                 bits % 2 == 1 ? "a signed" : "an unsigned", bits + bits % 2)}};
  };
  if (region.count == 1 && region.last + 1 != output.size()) return {};
  for (const int bits : {32, 31, 16, 15}) {
    const Index limit = Index{1} << bits;
    for (const auto& [name, index] :
         {std::pair("batch item", site.item), std::pair("row", site.row),
          std::pair("column", site.head * g.columns + site.column)}) {
      if (index == limit || index == limit - 1)
        return found(fmt::format("{} {}", name, formatCount(index)), bits, true);
    }
    for (const auto& [unit, element] :
         {std::pair("element", limit), std::pair("byte", limit / traits(output.dtype()).bytes)}) {
      if (element >= output.size() || (element != limit && bits < 31)) continue;
      // The first few elements past the limit may be right by chance. An item that straddles it may
      // be spared.
      const bool begins = region.first >= element &&
                          (region.first < element + 4 || region.first == roundUp(element, matrix));
      if (!begins && !blankFrom(output, element)) continue;
      const bool byChance = bits < 31 && (region.fillsEdge(g) || region.first != element ||
                                          (element % matrix == 0 && site.item < 8));
      return found(fmt::format("{} {} of Out", unit, formatCount(limit)), bits,
                   !byChance || !begins);
    }
    if (matmul == nullptr) continue;
    const ProductIndices indices(*matmul);
    for (const auto& [name, operand] : {std::pair('A', &indices.a), std::pair('B', &indices.b)}) {
      const Index size = operand->rows * operand->columns;
      const Index start = indices.itemOf(*operand, site.item) * size;
      if (bits >= 31 && start + size > limit && start < limit + size)
        return found(fmt::format("element {} of {}", formatCount(limit), name), bits, true);
    }
  }
  return {};
}

}  // namespace matlens
