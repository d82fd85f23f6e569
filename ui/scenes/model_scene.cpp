#include "ui/scenes/model_scene.h"

#include "ui/scenes/draw.h"

namespace matlens {
namespace {

constexpr double rowHeight = 24;
constexpr std::array<double, ModelTable::ColumnCount> columnShares{0.21, 0.14, 0.14, 0.06, 0.06,
                                                                   0.11, 0.09, 0.09, 0.1};

}  // namespace

void drawShare(QPainter& painter, const QRectF& cell, double share) {
  QRectF bar = cell.adjusted(6, 5, 0, -5);
  bar.setWidth(bar.width() * share);
  painter.fillRect(bar, blend(theme().page, theme().accent, 0.4));
}

double ModelScene::heightFor(double /*width*/) const {
  return headingHeight + rowHeight * static_cast<double>(table_.products.size() + 1);
}

QString ModelScene::description() const { return title_ + ". " + qt(table_.totals()); }

void ModelScene::paint(QPainter& painter, const QRectF& bounds) {
  drawTitle(painter, topLine(bounds), title_, qt(table_.totals()));
  double y = bounds.top() + headingHeight;
  const auto drawRow = [&](const ModelTable::Row& row, const QColor& colour, double share) {
    QRectF cell(bounds.left(), y, 0, rowHeight);
    for (size_t column = 0; column < row.size(); ++column) {
      cell = QRectF(cell.right(), y, bounds.width() * columnShares[column], rowHeight);
      if (column == ModelTable::Share) drawShare(painter, cell, share);
      drawLine(painter, cell, qt(row[column]), textFont(13), colour,
               column < ModelTable::Heads ? Qt::AlignLeft : Qt::AlignRight);
    }
    y += rowHeight;
    painter.fillRect(QRectF(bounds.left(), y - 1, bounds.width(), 1), theme().line);
  };
  drawRow(ModelTable::headings(), theme().muted, 0);
  for (const ModelProduct& product : table_.products)
    drawRow(table_.row(product), theme().text, product.flop / table_.flop);
}

}  // namespace matlens
