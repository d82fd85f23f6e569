#include "ui/scenes/arrangement.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace matlens {
namespace {

constexpr double largestCell = 44;
constexpr double narrowestCaption = 440;
constexpr QSizeF gap(26, 8);

/// Columns from left to right, each listing its matrices from top to bottom.
using Pattern = std::vector<std::vector<int>>;

/// A single row of a huge matrix still gets a visible thickness.
QSizeF boxSize(const Slot& slot, QSizeF cell) {
  return QSizeF(slot.cells.width() * cell.width(), slot.cells.height() * cell.height())
      .expandedTo({16, 16});
}

QSizeF needed(const Slot& slot, QSizeF cell) {
  return boxSize(slot, cell).grownBy(slot.margins).expandedTo({slot.titleWidth, 0});
}

QSizeF columnSize(const std::vector<int>& column, const std::array<Slot, 3>& matrices,
                  QSizeF cell) {
  QSizeF total(0, -gap.height());
  for (const int matrix : column) {
    const QSizeF size = needed(matrices[matrix], cell);
    total = {std::max(total.width(), size.width()), total.height() + size.height() + gap.height()};
  }
  return total;
}

QSizeF patternSize(const Pattern& pattern, const std::array<Slot, 3>& matrices, QSizeF cell) {
  QSizeF total(-gap.width(), 0);
  for (const auto& column : pattern) {
    const QSizeF size = columnSize(column, matrices, cell);
    total = {total.width() + size.width() + gap.width(), std::max(total.height(), size.height())};
  }
  return total;
}

QSizeF largestFit(const Pattern& pattern, const std::array<Slot, 3>& matrices, QSizeF room,
                  double aspect) {
  QSizeF cell(std::floor(largestCell * aspect), largestCell);
  while (cell.width() > 1 && patternSize(pattern, matrices, cell).width() > room.width())
    cell.rwidth() -= 0.5;
  while (cell.height() > 1 && patternSize(pattern, matrices, cell).height() > room.height())
    cell.rheight() -= 0.5;
  // Some stretching is fine, as long as a square still looks roughly square.
  return {std::min(cell.width(), cell.height() * aspect * 1.35),
          std::min(cell.height(), cell.width() * 1.2)};
}

const Pattern& bestPattern(const std::array<Slot, 3>& matrices, QSizeF room, double aspect) {
  static const std::array<Pattern, 4> patterns{
      {{{0}, {1}, {2}}, {{0, 2}, {1}}, {{0, 1, 2}}, {{0, 1}, {2}}}};
  const Pattern* best = patterns.data();
  double bestScore = 0;
  for (const Pattern& pattern : patterns) {
    const QSizeF cell = largestFit(pattern, matrices, room, aspect);
    const double score = std::min(cell.width() / aspect, cell.height() * 1.2);
    // Earlier patterns read more naturally, so a later one has to be clearly better.
    if (score <= bestScore * 1.15) continue;
    best = &pattern;
    bestScore = score;
  }
  return *best;
}

/// Centres a column's matrices in its room, each grown a little if there is some to spare.
void placeColumn(const std::vector<int>& column, const std::array<Slot, 3>& matrices, QSizeF cell,
                 const QRectF& room, Arrangement& result) {
  const double growth = std::clamp(room.height() / columnSize(column, matrices, cell).height(), 1.0,
                                   std::clamp(30 / cell.height(), 1.0, 1.6));
  std::vector<QSizeF> cells;
  double height = 0;
  for (const int matrix : column) {
    const Slot& slot = matrices[matrix];
    const double widest =
        (room.width() - slot.margins.left() - slot.margins.right()) / slot.cells.width();
    const double width = std::clamp(widest, cell.width(), cell.width() * growth);
    cells.emplace_back(width, std::clamp(width, cell.height(), cell.height() * growth));
    height += needed(slot, cells.back()).height();
  }
  const auto count = static_cast<double>(column.size());
  const double between = std::clamp((room.height() - height) / count, gap.height(), 56.0);
  double y = room.top() + std::max((room.height() - height - between * (count - 1)) / 2, 0.0);
  for (size_t i = 0; i < column.size(); ++i) {
    const Slot& slot = matrices[column[i]];
    result.boxes[column[i]] = {
        QPointF(std::round(room.left() + slot.margins.left()), std::round(y + slot.margins.top())),
        boxSize(slot, cells[i])};
    result.titleWidths[column[i]] = room.width() + gap.width() / 2 - slot.margins.left();
    y += needed(slot, cells[i]).height() + between;
  }
}

}  // namespace

Arrangement arrange(const std::array<Slot, 3>& matrices, const QRectF& bounds, double aspect,
                    double captionHeight) {
  const double reserved = captionHeight + gap.height();
  const QSizeF room(bounds.width(), bounds.height() - reserved);
  const Pattern& pattern = bestPattern(matrices, room, aspect);
  // A tall matrix on the right can have the full height if the caption fits under the others.
  const QSizeF tallCell = largestFit(pattern, matrices, bounds.size(), aspect);
  const QSizeF left = columnSize(pattern[0], matrices, tallCell);
  const bool tucked = pattern.size() == 2 && left.width() >= narrowestCaption &&
                      left.height() <= room.height() &&
                      patternSize(pattern, matrices, tallCell).height() > room.height();
  const QSizeF cell = tucked ? tallCell : largestFit(pattern, matrices, room, aspect);

  Arrangement result;
  double x = bounds.left() +
             std::max((bounds.width() - patternSize(pattern, matrices, cell).width()) / 2, 0.0);
  result.caption = {tucked ? x : bounds.left(), bounds.bottom() - captionHeight,
                    tucked ? left.width() : bounds.width(), captionHeight};
  for (const auto& column : pattern) {
    const double width = columnSize(column, matrices, cell).width();
    const bool full = tucked && &column == &pattern.back();
    placeColumn(column, matrices, cell,
                {x, bounds.top(), width, full ? bounds.height() : room.height()}, result);
    x += width + gap.width();
  }
  return result;
}

}  // namespace matlens
