#include "ui/charts/item_errors_chart.h"

#include "engine/core/text.h"
#include "engine/verify/error_pool.h"
#include "ui/scenes/draw.h"

namespace matlens {

ItemErrorsChart::ItemErrorsChart(const ErrorLevel* levels, const Plan& plan,
                                 std::function<void(Index)> goTo)
    : levels_(levels),
      plan_(plan),
      goTo_(std::move(goTo)),
      rowEdges_(evenEdges(0, plan.items(), 64, plan.out.rows)),
      columnEdges_(evenEdges(0, plan.heads, 16, plan.headColumns)),
      worst_(poolErrors(levels, plan.out.columns, rowEdges_, columnEdges_)) {}

QRectF ItemErrorsChart::rectOf(Index block) const {
  const QSizeF size(plot_.width() / static_cast<double>(across()),
                    plot_.height() / static_cast<double>(down()));
  const auto [i, j] = std::div(block, down());
  return {plot_.topLeft() + QPointF(static_cast<double>(i) * size.width(),
                                    static_cast<double>(j) * size.height()),
          size};
}

QString ItemErrorsChart::describe(Index block) const {
  const auto [i, j] = std::div(block, down());
  const Index item = rowEdges_[i] / plan_.out.rows, last = rowEdges_[i + 1] / plan_.out.rows - 1;
  const Index head = columnEdges_[j] / plan_.headColumns;
  return QString("%1, %2: %3")
      .arg(item == last ? tr("item %1").arg(item) : tr("items %1–%2").arg(item).arg(last),
           headsText(head, columnEdges_[j + 1] / plan_.headColumns - head),
           worst_[block] == 255 ? tr("wrong") : qt(formatShare(shareOf(worst_[block]))));
}

void ItemErrorsChart::paint(QPainter& painter, const QRectF& bounds) {
  const Theme& t = theme();
  drawTitle(painter, topLine(bounds), tr("By item and head"),
            hovered_ ? describe(*hovered_) : tr("the worst of each"));
  const QFont font = textFont(11);
  const QString lastHead = tr("head %1").arg(plan_.heads - 1);
  plot_ =
      bounds.adjusted(plan_.heads > 1 ? textWidth(font, lastHead) + 6 : 1, headingHeight, -1, -16);
  for (Index block = 0; block < std::ssize(worst_); ++block) {
    const QRectF rect = rectOf(block).adjusted(0, 0, -1, -1);
    painter.fillRect(rect, t.error(worst_[block]));
    if (worst_[block] > limitLevel && rect.height() > 9)
      drawLine(painter, rect, "×", font, Qt::white, Qt::AlignHCenter);
  }
  if (across() > 1) {
    const Index column =
        std::ranges::upper_bound(rowEdges_, item_ * plan_.out.rows) - rowEdges_.begin() - 1;
    drawOutline(
        painter,
        rectOf(column * down()).united(rectOf((column + 1) * down() - 1)).adjusted(0, 0, -1, -1),
        QPen(t.text, 1.4));
  }
  const QRectF below(plot_.left(), plot_.bottom() + 2, plot_.width(), 14);
  drawLine(painter, below, tr("item %1").arg(0), font, t.muted);
  if (across() > 1)
    drawLine(painter, below, tr("item %1").arg(plan_.items() - 1), font, t.muted, Qt::AlignRight);
  if (plan_.heads == 1) return;
  drawLine(painter, {bounds.left(), plot_.top(), bounds.width(), 12}, tr("head %1").arg(0), font,
           t.muted);
  drawLine(painter, {bounds.left(), plot_.bottom() - 13, bounds.width(), 12}, lastHead, font,
           t.muted);
}

std::optional<Index> ItemErrorsChart::blockAt(QPointF point) const {
  for (Index block = 0; block < std::ssize(worst_); ++block) {
    if (rectOf(block).contains(point)) return block;
  }
  return std::nullopt;
}

bool ItemErrorsChart::hover(std::optional<QPointF> point) {
  const auto block = point ? blockAt(*point) : std::nullopt;
  return std::exchange(hovered_, block) != block;
}

bool ItemErrorsChart::click(QPointF point) {
  const auto block = blockAt(point);
  if (!block) return false;
  const auto [i, j] = std::div(*block, down());
  for (Index row = rowEdges_[i]; row < rowEdges_[i + 1]; ++row) {
    const ErrorLevel* line = levels_ + row * plan_.out.columns;
    const ErrorLevel* found =
        std::find(line + columnEdges_[j], line + columnEdges_[j + 1], worst_[*block]);
    if (found == line + columnEdges_[j + 1]) continue;
    goTo_(found - levels_);
    break;
  }
  return true;
}

QString ItemErrorsChart::description() const {
  return tr("The worst is %1").arg(describe(std::ranges::max_element(worst_) - worst_.begin()));
}

}  // namespace matlens
