#include "ui/scenes/matrix_painter.h"

#include <cmath>

#include "engine/core/text.h"

namespace matlens {
namespace {

constexpr double titleHeight = 20;
constexpr double stackOffset = 4;
constexpr double bandLabelHeight = 17;
// In pixels. Thinner bands and smaller cells blur into their neighbours.
constexpr double smallestBand = 3;
constexpr double smallestCell = 5;
// Strengths of a head's colour, on both of which its numbers can be read.
constexpr double resting = 0.22, highlighted = 0.62;

/// "head 2" or "heads 4–7" in full, and "2" or "4–7" otherwise.
QString bandLabel(const HeadBands& bands, Index band, bool inFull) {
  const Index first = band * bands.headsEach;
  if (inFull) return headsText(first, bands.headsEach);
  return QString::number(first) +
         (bands.headsEach > 1 ? QString("–%1").arg(first + bands.headsEach - 1) : "");
}

bool hasHeads(const HeadBands& bands) { return bands.count * bands.headsEach > 1; }

}  // namespace

Slot MatrixPainter::slot(const Grid& grid, const HeadBands& bands, const Labels& labels) {
  const bool labelled = hasHeads(bands) && !grid.isEmpty();
  const double stack = labels.stacked ? stackOffset : 0;
  const double beside = labelled && bands.byRows
                            ? textWidth(textFont(11), bandLabel(bands, bands.count - 1, true)) + 8
                            : 0;
  const double title = textWidth(textFont(13, QFont::DemiBold), labels.title) + 10 +
                       textWidth(textFont(12), labels.detail);
  return {{drawnLength(grid.columns()), drawnLength(grid.rows())},
          std::min(title, 170.0),
          {0, titleHeight + stackOffset, stack + beside,
           labelled && !bands.byRows ? bandLabelHeight : 0}};
}

bool MatrixPainter::showsCells(const Grid& grid) {
  return std::min(grid.cellSize().width(), grid.cellSize().height()) >= smallestCell;
}

Index MatrixPainter::headAt(Index row, Index column) const {
  return (bands_.byRows ? row : column) / bands_.size * bands_.headsEach;
}

/// Heads that share a slice of B share its colour, and take turns at a lighter and a darker shade.
QColor MatrixPainter::colourOf(Index head, double strength) const {
  const bool darker = bands_.headsEach == 1 && head % bands_.group % 2 == 1;
  return theme().head(head / bands_.group, strength + (darker ? 0.14 : 0));
}

QRectF MatrixPainter::bandRect(Index band) const {
  const Index first = band * bands_.size;
  return grid_.rectOf(bands_.byRows ? Region{first, 0, bands_.size, grid_.columns()}
                                    : Region{0, first, grid_.rows(), bands_.size});
}

std::pair<Index, Index> MatrixPainter::visibleBands() const {
  const Region view = grid_.visible();
  return {headAt(view.row, view.column) / bands_.headsEach,
          headAt(view.row + view.rows - 1, view.column + view.columns - 1) / bands_.headsEach + 1};
}

double MatrixPainter::bandPixels() const {
  return static_cast<double>(bands_.size) *
         (bands_.byRows ? grid_.cellSize().height() : grid_.cellSize().width());
}

void MatrixPainter::paint(const Labels& labels, double titleWidth, std::span<const Value> values,
                          std::span<const Region> lit) const {
  const Theme& t = theme();
  const QRectF& box = grid_.box();
  drawTitle(painter_, {box.left(), box.top() - titleHeight - stackOffset, titleWidth, titleHeight},
            labels.title, grid_.isZoomed() ? grid_.visibleText() : labels.detail);
  if (grid_.isEmpty()) {
    drawOutline(painter_, box, QPen(t.muted, 1, Qt::DashLine));
    drawLine(painter_, box, box.width() > 36 ? tr("empty") : "∅", textFont(11), t.muted,
             Qt::AlignHCenter);
    return;
  }
  painter_.setRenderHint(QPainter::Antialiasing, false);
  if (labels.stacked) painter_.fillRect(box.translated(stackOffset, -stackOffset), t.line);
  paintBands();
  const CellWriter writer(grid_.cellSize(), values);
  if (!writer.fits()) paintHeat(values);
  const bool cells = showsCells(grid_);
  for (const Region& region : lit) {
    if (region.isEmpty() || !(writer.fits() || values.empty())) continue;
    painter_.fillRect(grid_.rectOf(region, 3),
                      colourOf(headAt(region.row, region.column), cells ? highlighted : 1));
  }
  if (std::min(grid_.cellSize().width(), grid_.cellSize().height()) >= 2 * smallestCell)
    paintGridLines();
  painter_.setRenderHint(QPainter::Antialiasing);
  if (writer.fits()) paintNumbers(writer);
  for (const Region& region : lit) {
    const QRectF rect = grid_.rectOf(region, 4);
    if (!rect.isEmpty())
      drawOutline(painter_, rect,
                  QPen(t.text, cells ? 1.8 : 1, Qt::SolidLine, Qt::SquareCap, Qt::MiterJoin));
  }
  if (values.empty()) paintSize();
  if (hasHeads(bands_)) paintBandLabels();
}

void MatrixPainter::paintBands() const {
  if (bandPixels() < smallestBand) return painter_.fillRect(grid_.box(), theme().chip);
  const auto [first, end] = visibleBands();
  for (Index band = first; band < end; ++band) {
    const QRectF rect = bandRect(band);
    painter_.fillRect(rect, colourOf(band * bands_.headsEach, resting));
    if (band > first)
      painter_.fillRect(QRectF(rect.topLeft(),
                               bands_.byRows ? QSizeF(rect.width(), 1) : QSizeF(1, rect.height())),
                        theme().page);
  }
}

void MatrixPainter::paintBandLabels() const {
  const QFont font = textFont(11);
  const QRectF& box = grid_.box();
  const auto [first, end] = visibleBands();
  const double pixels = bandPixels();
  const bool inFull =
      bands_.byRows || textWidth(font, bandLabel(bands_, end - 1, true)) + 4 < pixels;
  const double width = textWidth(font, bandLabel(bands_, end - 1, inFull)) + 4;
  // Crowded bands are labelled at every second, fourth or eighth.
  const double needed = bands_.byRows ? 14 : width + (inFull ? 0 : 4);
  const auto every =
      static_cast<Index>(std::exp2(std::clamp(std::ceil(std::log2(needed / pixels)), 0.0, 58.0)));
  for (Index band = roundUp(first, every); band < end; band += every) {
    const QPointF centre = bandRect(band).center();
    const QRectF place = bands_.byRows ? QRectF(box.right() + 8, centre.y() - 7, width, 14)
                                       : QRectF(centre.x() - width / 2, box.bottom() + 2, width,
                                                bandLabelHeight - 2);
    drawLine(painter_, place, bandLabel(bands_, band, inFull), font, theme().muted,
             bands_.byRows ? Qt::AlignLeft : Qt::AlignHCenter);
  }
}

void MatrixPainter::paintHeat(std::span<const Value> values) const {
  const double largest = largestFinite(values);
  const Region view = grid_.visible();
  for (Index i = 0; i < std::ssize(values); ++i) {
    const Region cell{view.row + i / view.columns, view.column + i % view.columns, 1, 1};
    const double size = largest > 0 ? sizeOf(values[i]) / largest : sizeOf(values[i]);
    painter_.fillRect(grid_.rectOf(cell),
                      std::isfinite(size)
                          ? colourOf(headAt(cell.row, cell.column), 0.1 + 0.7 * size)
                          : theme().signedValue(size));
  }
}

void MatrixPainter::paintGridLines() const {
  const Region view = grid_.visible();
  const QRectF& box = grid_.box();
  for (Index i = 1; i < view.rows; ++i) {
    const double y = grid_.rectOf({view.row + i, view.column, 1, view.columns}).top();
    painter_.fillRect(QRectF(box.left(), y, box.width(), 1), theme().page);
  }
  for (Index j = 1; j < view.columns; ++j) {
    const double x = grid_.rectOf({view.row, view.column + j, view.rows, 1}).left();
    painter_.fillRect(QRectF(x, box.top(), 1, box.height()), theme().page);
  }
}

void MatrixPainter::paintNumbers(const CellWriter& writer) const {
  const Region view = grid_.visible();
  for (Index i = 0; i < view.rows * view.columns; ++i) {
    if (const auto cell =
            grid_.wholeCell(view.row + i / view.columns, view.column + i % view.columns)) {
      writer.draw(painter_, *cell, i, theme().text);
    }
  }
}

void MatrixPainter::paintSize() const {
  const QFont font = textFont(12);
  const QString text = qt(formatCount(grid_.rows()) + " × " + formatCount(grid_.columns()));
  QRectF plate(0, 0, textWidth(font, text) + 12, 20);
  plate.moveCenter(grid_.box().center());
  if (grid_.isZoomed() || !grid_.box().contains(plate)) return;
  drawRounded(painter_, plate, theme().page);
  drawLine(painter_, plate, text, font, theme().text, Qt::AlignHCenter);
}

}  // namespace matlens
