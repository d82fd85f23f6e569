#include "ui/scenes/arrangement.h"

#include <algorithm>
#include <cmath>
#include <vector>

namespace matlens {
namespace {

constexpr double largestCell = 44;
constexpr QSizeF gap(26, 8);

/// Columns from left to right, each listing its matrices from top to bottom.
using Pattern = std::vector<std::vector<int>>;

QSizeF needed(const Slot& slot, QSizeF cell) {
  const QSizeF size = QSizeF(slot.cells.width() * cell.width(), slot.cells.height() * cell.height()).grownBy(slot.margins);
  return size.expandedTo({slot.titleWidth, 0});
}

QSizeF columnSize(const std::vector<int>& column, const std::array<Slot, 3>& matrices, QSizeF cell) {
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

QSizeF largestFit(const Pattern& pattern, const std::array<Slot, 3>& matrices, QSizeF room, double aspect) {
  QSizeF cell(std::floor(largestCell * aspect), largestCell);
  while (cell.width() > 1 && patternSize(pattern, matrices, cell).width() > room.width()) cell.rwidth() -= 0.5;
  while (cell.height() > 1 && patternSize(pattern, matrices, cell).height() > room.height()) cell.rheight() -= 0.5;
  // Some stretching is fine, as long as a square still looks roughly square.
  return {std::min(cell.width(), cell.height() * aspect * 1.35), std::min(cell.height(), cell.width() * 1.2)};
}

}  // namespace

Arrangement arrange(const std::array<Slot, 3>& matrices, const QRectF& bounds, double aspect) {
  static const std::array<Pattern, 4> patterns{{{{0}, {1}, {2}}, {{0, 2}, {1}}, {{0, 1, 2}}, {{0, 1}, {2}}}};
  const Pattern* best = patterns.data();
  QSizeF cell(0, 0);
  const auto score = [&](QSizeF size) { return std::min(size.width() / aspect, size.height() * 1.2); };
  for (const Pattern& pattern : patterns) {
    // Earlier patterns read more naturally, so a later one has to be clearly better.
    const QSizeF fit = largestFit(pattern, matrices, bounds.size(), aspect);
    if (score(fit) <= score(cell) * 1.15) continue;
    best = &pattern;
    cell = fit;
  }

  Arrangement result;
  const QSizeF total = patternSize(*best, matrices, cell);
  const double top = bounds.top() + std::max((bounds.height() - total.height()) / 2, 0.0);
  double x = bounds.left() + std::max((bounds.width() - total.width()) / 2, 0.0);
  for (const auto& column : *best) {
    const QSizeF size = columnSize(column, matrices, cell);
    const double spare = std::min((total.height() - size.height()) / static_cast<double>(column.size()), 48.0);
    double y = top;
    for (const int matrix : column) {
      const Slot& slot = matrices[matrix];
      result.boxes[matrix] = {std::round(x + slot.margins.left()), std::round(y + slot.margins.top()),
                              slot.cells.width() * cell.width(), slot.cells.height() * cell.height()};
      result.titleWidths[matrix] = (&column == &best->back() ? bounds.right() - x : size.width() + gap.width() / 2) - slot.margins.left();
      y += needed(slot, cell).height() + gap.height() + spare;
    }
    x += size.width() + gap.width();
  }
  return result;
}

}  // namespace matlens
