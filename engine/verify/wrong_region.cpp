#include "engine/verify/wrong_region.h"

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
std::optional<WrongRegion::Edge> smallestEdge(std::vector<Index> reach, Index rows, Index columns,
                                              Index heads) {
  std::optional<WrongRegion::Edge> best;
  for (Index n = std::ssize(reach) - 1; n >= 0; --n) {
    if (n + 1 < std::ssize(reach)) reach[n] = std::max(reach[n], reach[n + 1]);
    const Index area = heads * (rows * columns - (rows - n) * (columns - reach[n]));
    if (reach[n] < std::min(columns, widestEdge) && (!best || area <= best->area))
      best = {n, reach[n], heads > 1, area};
  }
  return best;
}

}  // namespace

WrongRegion locateErrors(const OutputGrid& g, const ErrorLevel* levels, const Progress& progress) {
  WrongRegion region;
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
    if (region.count == 0) region.first = at - levels;
    region.last = last - levels;
    region.count += std::count_if(at, stop, isWrong);

    if (std::exchange(lastItem, site.item) != site.item) {
      ++region.items;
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
  if (!g.hasRowAxis) box.erase(box.end() - 2);
  if (!g.hasColumnAxis) box.pop_back();
  region.box = std::move(box);
  region.edge = smallestEdge(reach, g.rows, width, 1);
  const auto inHead = smallestEdge(reachInHead, g.rows, g.columns, g.heads);
  if (inHead && (!region.edge || inHead->area < region.edge->area)) region.edge = inHead;
  if (region.edge && region.edge->rows > 0 && !touchesBottom) region.edge.reset();
  return region;
}

bool WrongRegion::isSolid() const {
  Index volume = 1;
  for (const auto& [begin, end] : box) volume *= end - begin;
  return count > 1 && 4 * count >= 3 * std::min(volume, last - first + 1);
}

bool WrongRegion::fillsEdge(const OutputGrid& g) const {
  if (!edge || count < 2) return false;
  const Index area = edge->area;
  const Index whole = g.rows * g.heads * g.columns;
  const bool corner = isSolid() && box.size() >= 2 && (last + 1) % whole == 0;
  return 5 * area <= 4 * whole && (corner || (3 * count >= area * items && count > items / 2));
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
