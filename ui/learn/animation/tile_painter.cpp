#include "ui/learn/animation/tile_painter.h"

#include <cmath>

#include "ui/scenes/draw.h"

namespace matlens::learn {
namespace {

constexpr int smallestText = 8;

/// The size of type at which a text fits a cell. There are few sizes, so that few are laid out.
int pixelsFor(const QString& text, QSizeF cell) {
  const double fitting =
      16 * (cell.width() * 0.92 - 2) / std::max(textWidth(textFont(16), text), 1.0);
  const auto pixels = static_cast<int>(std::min({fitting, cell.height() * 0.3 + 5.5, 22.0}));
  return pixels > 14 ? pixels / 2 * 2 : pixels;
}

void paintDots(QPainter& painter, QPointF centre, QPointF step, double radius) {
  painter.setPen(Qt::NoPen);
  painter.setBrush(theme().muted);
  for (const int place : {-1, 0, 1}) painter.drawEllipse(centre + step * place, radius, radius);
}

void fillCell(QPainter& painter, const Pose& pose, int row, int column, const QColor& colour) {
  const double inset = std::min(0.9 / pose.cellSize(), 0.08);
  const std::array corners{
      pose.at(row + inset, column + inset), pose.at(row + inset, column + 1 - inset),
      pose.at(row + 1 - inset, column + 1 - inset), pose.at(row + 1 - inset, column + inset)};
  if (pose.across.x() * pose.across.y() == 0)
    return painter.fillRect(QRectF(corners[0], corners[2]), colour);
  painter.setPen(Qt::NoPen);
  painter.setBrush(colour);
  painter.drawConvexPolygon(corners.data(), static_cast<int>(corners.size()));
}

}  // namespace

double eased(double progress) {
  const double t = std::clamp(progress, 0.0, 1.0);
  return t * t * (3 - 2 * t);
}

QColor colourOf(const TileSet& tileSet, int tile, double strength) {
  const MatrixTile& shown = tileSet.tiles()[tile];
  if (tileSet.plan().heads == 1) return theme().head(static_cast<Index>(shown.matrix), strength);
  const Index head = tileSet.heads()[shown.head];
  const Index group = tileSet.plan().heads / tileSet.plan().kvHeads;
  const bool darker = shown.matrix != Matrix::B && head % group % 2 == 1;
  return theme().head(head / group, strength + (darker ? 0.14 : 0));
}

void paintTile(QPainter& painter, const TileSet& tileSet, int tile, const Pose& pose, int filled) {
  const MatrixTile& shown = tileSet.tiles()[tile];
  const Theme& t = theme();
  const double cell = pose.cellSize();
  const int pixels = pixelsFor(shown.widestText, {cell, cell});
  const bool numbers = pixels >= smallestText;
  for (int index = 0; index < shown.height() * shown.width(); ++index) {
    const int row = index / shown.width();
    const int column = index % shown.width();
    const double strength =
        shown.shows(row, column) ? 0.2 + shown.shades[index] * (numbers ? 0.16 : 0.5) : 0.08;
    const QColor colour = colourOf(tileSet, tile, strength);
    fillCell(painter, pose, row, column,
             index < filled ? blend(colour, t.page, 0.5 * pose.ghost) : blend(t.page, t.chip, 0.8));
  }

  // 1 when it lies flat, 0 when it is seen edge on, and -1 when it has not turned yet.
  const double facing = (pose.across.x() - pose.across.y()) / cell;
  const double opacity = painter.opacity();
  painter.setOpacity(opacity * eased(2 * std::abs(facing) - 0.7));
  const QStringList& texts = facing < 0 ? shown.storedTexts : shown.texts;
  const QFont font = textFont(std::max(pixels, smallestText));
  for (int index = 0; index < texts.size(); ++index) {
    const int row = index / shown.width();
    const int column = index % shown.width();
    const QPointF centre = pose.at(row + 0.5, column + 0.5);
    if (!shown.shows(row, column)) {
      const QPointF step = (shown.rows[row] == omitted ? pose.down : QPointF()) +
                           (shown.columns[column] == omitted ? pose.across : QPointF());
      paintDots(painter, centre, step * 0.18, std::clamp(cell / 28, 0.6, 1.5));
    } else if (numbers && index < filled) {
      drawLine(painter, {centre - QPointF(cell, cell), QSizeF(2 * cell, 2 * cell)}, texts[index],
               font, t.text, Qt::AlignHCenter);
    }
  }
  if (pose.ghost > 0) {
    painter.setOpacity(opacity * pose.ghost);
    drawOutline(painter, pose.rectOf(0, 0, shown.height(), shown.width()),
                QPen(t.muted, 1.2, Qt::DashLine, Qt::FlatCap));
  }
  painter.setOpacity(opacity);
}

void paintChip(QPainter& painter, const QRectF& box, const QString& text, const QColor& fill) {
  drawRounded(painter, box, fill);
  const int pixels = pixelsFor(text, box.size());
  if (pixels >= smallestText)
    drawLine(painter, box, text, textFont(pixels), theme().text, Qt::AlignHCenter);
}

void paintLabel(QPainter& painter, const Label& label) {
  if (label.kind == Label::DotsAcross || label.kind == Label::DotsDown) {
    const double step = std::min({label.box.width() / 3, label.box.height() / 3, 7.0});
    return paintDots(painter, label.box.center(),
                     label.kind == Label::DotsDown ? QPointF(0, step) : QPointF(step, 0), step / 4);
  }
  drawLine(painter, label.box, label.text, label.font(),
           label.kind == Label::Title ? theme().text : theme().muted);
}

}  // namespace matlens::learn
