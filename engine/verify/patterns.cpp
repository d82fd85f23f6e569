#include "engine/verify/patterns.h"

#include <algorithm>
#include <cmath>

#include "engine/core/text.h"

namespace matlens {
namespace {

bool same(Value one, Value other) {
  return one == other || (std::isnan(std::abs(one)) && std::isnan(std::abs(other)));
}

/// Whether the wrong elements fill their box, or one stretch of memory.
bool isSolid(const Survey& survey) {
  Index volume = 1;
  for (const auto& [first, end] : survey.box) volume *= end - first;
  return survey.count > 1 &&
         4 * survey.count >= 3 * std::min(volume, survey.last - survey.first + 1);
}

std::string describeEdge(const Survey::Edge& edge) {
  const auto last = [](Index count, std::string_view noun) {
    return "last " + (count == 1 ? std::string(noun) : countOf(count, noun));
  };
  const std::string columns = last(edge.columns, "column") + (edge.perHead ? " of each head" : "");
  return edge.columns == 0 ? last(edge.rows, "row")
         : edge.rows == 0  ? columns
                           : last(edge.rows, "row") + " and the " + columns;
}

/// Whether the errors make up an edge, rather than happen to lie near one.
bool fillsEdge(const Survey& survey, const Geometry& g) {
  if (!survey.edge || survey.count < 2) return false;
  const Index area = survey.edge->area;
  const Index whole = g.rows * g.heads * g.columns;
  const bool corner = isSolid(survey) && survey.box.size() >= 2 && (survey.last + 1) % whole == 0;
  return 5 * area <= 4 * whole &&
         (corner || (3 * survey.count >= area * survey.items && survey.count > survey.items / 2));
}

/// Whether a run of one value, to the end of Out, starts just at `element`.
bool blankFrom(const Tensor& output, Index element) {
  const Value blank = output.at(output.size() - 1);
  const auto isBlank = [&](Index at) { return same(output.at(at), blank); };
  return !isBlank(element - 1) && isBlank(element) &&
         std::ranges::all_of(spreadOver(element, output.size(), 32, 1), isBlank);
}

}  // namespace

std::optional<Diagnosis> findUnwritten(const Survey& survey, const Geometry& geometry) {
  const Samples& wrong = survey.wrong;
  const Value blank = wrong[wrong.size() / 2].output;
  const size_t alike = std::ranges::count_if(
      wrong, [&](const Sample& sample) { return same(sample.output, blank); });
  // Any other value is a poison only if it stands where different values belong, or far from all.
  const bool usual = blank == 0.0 || std::isnan(std::abs(blank));
  const bool poison =
      std::isfinite(std::abs(blank)) && survey.count > 1 &&
      (distinct(wrong).size() >= 3 || std::abs(blank) > 1e3 * wrong[0].expected.magnitude);
  if (10 * alike < 9 * wrong.size() || !(usual || poison)) return std::nullopt;
  const std::string value = blank == 0.0 ? "zero" : usual ? "NaN" : formatValue(blank, 6);
  if (survey.right.empty())
    return Diagnosis{"unwritten",
                     fmt::format("The whole output is {}, as if nothing was written.", value)};
  return Diagnosis{
      "unwritten",
      fmt::format("{} {} {} {}, as if never written.", countOf(survey.count, "element"),
                  fillsEdge(survey, geometry) ? "in the " + describeEdge(*survey.edge)
                                              : "within " + describeBox(survey.box, geometry.shape),
                  survey.count == 1 ? "is" : "are", value)};
}

std::optional<Diagnosis> findEdge(const Survey& survey, const Geometry& geometry) {
  if (!fillsEdge(survey, geometry)) return std::nullopt;
  return Diagnosis{"edge-tile",
                   fmt::format("All errors lie in the {}: look at the code for partial tiles.",
                               describeEdge(*survey.edge))};
}

std::optional<Diagnosis> findIsolated(const Survey& survey, const Geometry& geometry) {
  const Index elements = elementCount(geometry.shape);
  const bool few = survey.count <= std::max(std::min<Index>(elements / 4, 8), elements / 100);
  if (!few || (isSolid(survey) && survey.count > 2) || fillsEdge(survey, geometry))
    return std::nullopt;
  const Sample& worst = survey.wrong[0];
  return Diagnosis{
      "isolated",
      fmt::format("{} wrong, as after a race or a stray write: Out{} is {} instead of {}.",
                  survey.count == 1 ? "One element is"
                                    : formatCount(survey.count) + " scattered elements are",
                  formatShape(unravel(worst.element, geometry.shape)), formatValue(worst.output, 7),
                  formatValue(worst.expected.value, 7))};
}

std::optional<Diagnosis> findLeftovers(const Survey& survey) {
  const Samples samples = distinct(survey.wrong);
  const auto count = static_cast<double>(samples.size());
  if (count < 16 || !isSolid(survey)) return std::nullopt;
  // Regresses the error on the right value: the slope is -1 for a scrambled output and 0 here.
  Value meanRight, meanError, covariance;
  double right = 0, error = 0;
  for (const Sample& sample : samples) {
    meanRight += sample.expected.value / count;
    meanError += sample.error / count;
  }
  for (const Sample& sample : samples) {
    covariance += std::conj(sample.expected.value - meanRight) * (sample.error - meanError);
    right += std::norm(sample.expected.value - meanRight);
    error += std::norm(sample.error - meanError);
  }
  const double slope = std::abs(covariance) / right;
  const double uncertainty = std::sqrt(error / right / count);
  if (!(slope < std::min(0.5, 3 * uncertainty) && uncertainty < 0.3 && error > right * 1e-4))
    return std::nullopt;
  return Diagnosis{"stale-output",
                   "The output is the right product plus something unrelated to it, as when Out is "
                   "added to without being cleared."};
}

std::optional<IndexLimit> findIndexLimit(const Survey& survey, const Geometry& g,
                                         const Tensor& output) {
  const Site site = g.siteOf(survey.first);
  const Index matrix = g.rows * g.heads * g.columns;
  const auto found = [](std::string_view place, int bits, bool striking) {
    return IndexLimit{
        {"index-limit", fmt::format("The errors begin at {}, the limit of {} {}-bit index.", place,
                                    bits % 2 == 1 ? "a signed" : "an unsigned", bits + bits % 2)},
        striking};
  };
  if (survey.count == 1 && survey.last + 1 != output.size()) return std::nullopt;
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
      const bool begins = survey.first >= element &&
                          (survey.first < element + 4 || survey.first == roundUp(element, matrix));
      if (!begins && !blankFrom(output, element)) continue;
      const bool byChance = bits < 31 && (fillsEdge(survey, g) || survey.first != element ||
                                          (element % matrix == 0 && site.item < 8));
      return found(fmt::format("{} {} of Out", unit, formatCount(limit)), bits,
                   !byChance || !begins);
    }
    for (const auto& [name, operand] : {std::pair('A', &g.a), std::pair('B', &g.b)}) {
      const Index size = operand->rows * operand->columns;
      const Index start = g.itemOf(*operand, site.item) * size;
      if (bits >= 31 && start + size > limit && start < limit + size)
        return found(fmt::format("element {} of {}", formatCount(limit), name), bits, true);
    }
  }
  return std::nullopt;
}

}  // namespace matlens
