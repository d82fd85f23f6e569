#include "ui/scenes/grid.h"

#include <algorithm>
#include <cmath>

#include "ui/base/strings.h"

namespace matlens {
namespace {

constexpr double largestCell = 72;
constexpr double readableCell = 30;  // High enough for a number of three digits to be drawn.

double real(Index index) { return static_cast<double>(index); }

Index indexAt(double position, Index size) {
  return std::clamp<Index>(static_cast<Index>(std::clamp(position, 0.0, real(size))), 0, size - 1);
}

/// The new start of a view that is `length` cells long.
double revealed(double start, double length, Index first, Index count) {
  if (real(count) > length) return std::clamp(start, real(first), real(first + count) - length);
  return std::min(std::max(start, real(first + count) - length), real(first));
}

}  // namespace

double drawnLength(Index size) {
  return size <= 24 ? std::max(real(size), 1.0)
                    : std::min(24 + 4 * std::log2(real(size) / 24), 56.0);
}

void Grid::place(const QRectF& box) {
  box_ = {box.topLeft(), box.size().expandedTo({1, 1})};
  clampPosition();
}

double Grid::fittedHeight() const {
  return std::min(box_.height() / std::max(real(rows_), 1.0),
                  box_.width() / std::max(real(columns_), 1.0) / aspect_);
}

QSizeF Grid::cellSize() const {
  const double height = fittedHeight() * zoom_;
  return {std::max(box_.width() / std::max(real(columns_), 1.0), height * aspect_),
          std::max(box_.height() / std::max(real(rows_), 1.0), height)};
}

Region Grid::visible() const {
  if (isEmpty()) return {};
  const QSizeF cell = cellSize();
  const Index row = indexAt(corner_.y(), rows_);
  const Index column = indexAt(corner_.x(), columns_);
  return {row, column, indexAt(corner_.y() + box_.height() / cell.height(), rows_) - row + 1,
          indexAt(corner_.x() + box_.width() / cell.width(), columns_) - column + 1};
}

QString Grid::visibleText() const {
  const Region view = visible();
  return tr("rows %1–%2, columns %3–%4")
      .arg(view.row)
      .arg(view.row + view.rows - 1)
      .arg(view.column)
      .arg(view.column + view.columns - 1);
}

QRectF Grid::rectOf(const Region& region, double least) const {
  if (region.isEmpty()) return {};
  const QSizeF cell = cellSize();
  // One axis: the start and length in pixels, within the box.
  const auto span = [&](Index first, Index count, double corner, double size, double room) {
    const double start = (real(first) - corner) * size;
    const double end = start + real(count) * size;
    if (end < 0 || start > room) return std::pair(0.0, 0.0);
    const double shown = std::min(end, room) - std::max(start, 0.0);
    const double length = std::min(real(count) * size < least ? least : shown, room);
    return std::pair(std::clamp(std::max(start, 0.0) - (length - shown) / 2, 0.0, room - length),
                     length);
  };
  const auto [x, width] =
      span(region.column, region.columns, corner_.x(), cell.width(), box_.width());
  const auto [y, height] = span(region.row, region.rows, corner_.y(), cell.height(), box_.height());
  return {box_.left() + x, box_.top() + y, width, height};
}

std::optional<QRectF> Grid::wholeCell(Index row, Index column) const {
  const QRectF rect = rectOf({row, column, 1, 1});
  const QSizeF cell = cellSize();
  if (rect.width() < cell.width() * 0.92 || rect.height() < cell.height() * 0.7)
    return std::nullopt;
  return rect;
}

std::optional<Cell> Grid::cellAt(QPointF point, Matrix matrix) const {
  if (isEmpty() || !box_.contains(point)) return std::nullopt;
  const QPointF inside = point - box_.topLeft();
  return Cell{matrix, indexAt(corner_.y() + inside.y() / cellSize().height(), rows_),
              indexAt(corner_.x() + inside.x() / cellSize().width(), columns_)};
}

void Grid::zoomAround(QPointF point, double factor) {
  const QPointF inside = point - box_.topLeft();
  const auto inCells = [&] {
    return QPointF(inside.x() / cellSize().width(), inside.y() / cellSize().height());
  };
  const QPointF anchor = corner_ + inCells();
  zoom_ = std::clamp(zoom_ * factor, 1.0, std::max(largestCell / fittedHeight(), 1.0));
  corner_ = anchor - inCells();
  clampPosition();
}

void Grid::focusOn(const Cell& cell) {
  zoom_ = std::max(zoom_, readableCell / fittedHeight());
  corner_ = {real(cell.column) + 0.5, real(cell.row) + 0.5};
  pan({box_.width() / 2, box_.height() / 2});
}

void Grid::pan(QPointF pixels) {
  corner_ -= QPointF(pixels.x() / cellSize().width(), pixels.y() / cellSize().height());
  clampPosition();
}

void Grid::reveal(const Region& region) {
  if (region.isEmpty()) return;
  corner_ = {
      revealed(corner_.x(), box_.width() / cellSize().width(), region.column, region.columns),
      revealed(corner_.y(), box_.height() / cellSize().height(), region.row, region.rows)};
  clampPosition();
}

void Grid::clampPosition() {
  const QSizeF cell = cellSize();
  corner_ = {std::max(std::min(corner_.x(), real(columns_) - box_.width() / cell.width()), 0.0),
             std::max(std::min(corner_.y(), real(rows_) - box_.height() / cell.height()), 0.0)};
}

std::optional<Cell> Grid::step(Cell cell, int key) const {
  const QPoint move = arrowStep(key);
  if (isEmpty()) return std::nullopt;
  if (key == Qt::Key_Home) return Cell{cell.matrix, 0, 0};
  if (key == Qt::Key_End) return Cell{cell.matrix, rows_ - 1, columns_ - 1};
  if (move.isNull()) return std::nullopt;
  return Cell{cell.matrix, std::clamp<Index>(cell.row + move.y(), 0, rows_ - 1),
              std::clamp<Index>(cell.column + move.x(), 0, columns_ - 1)};
}

QPoint arrowStep(int key) {
  const auto along = [&](int back, int onward) { return key == onward ? 1 : key == back ? -1 : 0; };
  return {along(Qt::Key_Left, Qt::Key_Right), along(Qt::Key_Up, Qt::Key_Down)};
}

std::optional<Matrix> matrixOfKey(int key) {
  if (key == Qt::Key_A) return Matrix::A;
  if (key == Qt::Key_B) return Matrix::B;
  return key == Qt::Key_O ? std::optional(Matrix::Out) : std::nullopt;
}

}  // namespace matlens
