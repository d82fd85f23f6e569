#pragma once

#include <QRectF>
#include <QString>
#include <optional>

#include "engine/plan/trace.h"

namespace matlens {

/// A matrix shown in a box, with zoom and pan. Cells stretch to fill the box, and become regular as
/// the zoom grows, so that a matrix of any size or proportions can be seen whole and up close.
class Grid {
 public:
  Grid() = default;
  /// `aspect` is the width of a regular cell over its height.
  Grid(Index rows, Index columns, double aspect)
      : rows_(rows), columns_(columns), aspect_(aspect) {}

  void place(const QRectF& box);
  const QRectF& box() const { return box_; }
  Index rows() const { return rows_; }
  Index columns() const { return columns_; }
  bool isEmpty() const { return rows_ == 0 || columns_ == 0; }
  bool isZoomed() const { return zoom_ > 1; }

  QSizeF cellSize() const;
  Region visible() const;
  /// "rows 8–20, columns 0–31"
  QString visibleText() const;
  /// The part of a region that is in view, at least `least` pixels each way. Empty if none is.
  QRectF rectOf(const Region& region, double least = 0) const;
  /// The whole cell, if nearly all of it is in view.
  std::optional<QRectF> wholeCell(Index row, Index column) const;
  std::optional<Cell> cellAt(QPointF point, Matrix matrix) const;

  void zoomAround(QPointF point, double factor);
  /// Zooms in until cells can be read, with this one in the middle.
  void focusOn(const Cell& cell);
  void pan(QPointF pixels);
  /// Pans as little as brings the region, or the start of a long one, into view.
  void reveal(const Region& region);

  /// The cell that an arrow, Home or End leads to. Nothing for other keys.
  std::optional<Cell> step(Cell cell, int key) const;

 private:
  double fittedHeight() const;
  void clampPosition();

  Index rows_ = 0, columns_ = 0;
  double aspect_ = 1;
  QRectF box_{0, 0, 1, 1};
  double zoom_ = 1;
  QPointF corner_;  ///< The top left of the view, in cells.
};

/// A length for drawing an axis, in cells: true up to 24, then growing ever more slowly.
double drawnLength(Index size);

/// The cells that an arrow key moves by. Null for other keys.
QPoint arrowStep(int key);
/// A, B and O choose a matrix.
std::optional<Matrix> matrixOfKey(int key);

}  // namespace matlens
