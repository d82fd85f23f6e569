#include "engine/verify/survey.h"

#include <fmt/format.h>

#include <algorithm>

namespace matlens {
namespace {

/// No kernel's tile is larger.
constexpr Index widestEdge = 256;

constexpr auto isWrong = [](ErrorLevel level) { return level > limitLevel; };

void include(std::pair<Index, Index>& range, Index first, Index last) {
  range = range.second == 0
              ? std::pair(first, last + 1)
              : std::pair(std::min(range.first, first), std::max(range.second, last + 1));
}

/// `reach[n]`: how far from the right the errors reach in the n-th row from the bottom. The last
/// entry stands for all the rows above too.
std::optional<Survey::Edge> smallestEdge(std::vector<Index> reach, Index rows, Index columns,
                                         Index heads) {
  std::optional<Survey::Edge> best;
  for (Index n = std::ssize(reach) - 1; n >= 0; --n) {
    if (n + 1 < std::ssize(reach)) reach[n] = std::max(reach[n], reach[n + 1]);
    const Index area = heads * (rows * columns - (rows - n) * (columns - reach[n]));
    if (reach[n] < std::min(columns, widestEdge) && (!best || area <= best->area))
      best = {n, reach[n], heads > 1, area};
  }
  return best;
}

void locate(const Geometry& g, const ErrorLevel* levels, const Progress& progress, Survey& survey) {
  const Index width = g.heads * g.columns;
  Box box(g.batch.size() + 2);
  std::vector<Index> reach(std::min(g.rows, widestEdge)), reachInHead(reach.size());
  const ErrorLevel* end = levels + elementCount(g.shape);
  Index lastItem = -1;
  for (const ErrorLevel* at = levels;
       (at = std::find_if(at, end, isWrong)) != end && !progress.cancelled();) {
    const Site site = g.siteOf(at - levels);
    const ErrorLevel* stop = at + (g.columns - site.column);
    const ErrorLevel* last = stop - 1;
    while (!isWrong(*last)) --last;
    if (survey.count == 0) survey.first = at - levels;
    survey.last = last - levels;
    survey.count += std::count_if(at, stop, isWrong);

    if (std::exchange(lastItem, site.item) != site.item) {
      ++survey.items;
      const Shape position = unravel(site.item, g.batch);
      for (size_t axis = 0; axis < position.size(); ++axis)
        include(box[axis], position[axis], position[axis]);
    }
    const Index column = site.head * g.columns + site.column;
    include(box[g.batch.size()], site.row, site.row);
    include(box.back(), column, column + (last - at));
    const Index fromBottom = std::min(g.rows - 1 - site.row, std::ssize(reach) - 1);
    reach[fromBottom] = std::max(reach[fromBottom], width - column);
    reachInHead[fromBottom] = std::max(reachInHead[fromBottom], g.columns - site.column);
    at = stop;
  }
  const bool touchesBottom = reach[0] > 0;
  survey.box = std::move(box);
  survey.edge = smallestEdge(reach, g.rows, width, 1);
  const auto inHead = smallestEdge(reachInHead, g.rows, g.columns, g.heads);
  if (inHead && (!survey.edge || inHead->area < survey.edge->area)) survey.edge = inHead;
  if (survey.edge && survey.edge->rows > 0 && !touchesBottom) survey.edge.reset();
}

}  // namespace

Survey surveyErrors(const Rule& rule, const Tensor& output, const ErrorLevel* levels, Index worst,
                    const Progress& progress) {
  const Reference& reference = rule.reference();
  Survey survey;
  locate(reference.geometry(), levels, progress, survey);
  // A vector operand leaves no axis in Out.
  if (reference.problem().a.rank() == 1) survey.box.erase(survey.box.end() - 2);
  if (reference.problem().b.rank() == 1) survey.box.pop_back();

  const auto collect = [&](Index first, Index end, bool wanted, Samples& samples) {
    Index next = first;
    for (const Index start : spreadOver(first, end, 32, reference.termCount())) {
      next = std::find_if(levels + std::max(start, next), levels + end,
                          [&](ErrorLevel level) { return isWrong(level) == wanted; }) -
             levels;
      if (next == end || progress.cancelled()) return;
      const Sample sample = takeSample(rule, output, next++);
      if (sample.element == worst) continue;
      // Past the first few, the verdict counted wrong elements without a second look.
      if (!wanted || rule.judge(sample.element, sample.expected, sample.output, progress).share > 1)
        samples.push_back(sample);
    }
  };
  survey.wrong.push_back(takeSample(rule, output, worst));
  collect(survey.first, survey.last + 1, true, survey.wrong);
  collect(0, output.size(), false, survey.right);
  return survey;
}

std::string describeBox(const Box& box, const Shape& shape) {
  std::vector<std::string> axes;
  for (size_t axis = 0; axis < box.size(); ++axis) {
    const auto [first, end] = box[axis];
    axes.push_back(end - first == 1             ? fmt::to_string(first)
                   : end - first == shape[axis] ? ":"
                                                : fmt::format("{}:{}", first, end));
  }
  return fmt::format("Out[{}]", fmt::join(axes, ", "));
}

}  // namespace matlens
