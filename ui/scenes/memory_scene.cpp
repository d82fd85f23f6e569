#include "ui/scenes/memory_scene.h"

#include "engine/core/text.h"
#include "engine/plan/explain.h"
#include "ui/scenes/draw.h"
#include "ui/scenes/grid.h"

namespace matlens {
namespace {

constexpr double matrixWidth = 170;
constexpr double leastMark = 2;  // Pixels, so that one element in a million can be seen.

/// One element of the close-up, or a stretch that it leaves out.
struct StripCell {
  Index offset = 0;
  Index count = 1;
  bool selected = false;
};

/// The start of the footprint, element by element, with long stretches cut short.
std::vector<StripCell> closeUp(const Footprint& footprint, Index tensorSize, Index room) {
  std::vector<StripCell> row;
  const auto add = [&](Index first, Index count, bool selected, Index longest) {
    const Index kept = count <= longest ? count : selected ? longest - 3 : 0;
    for (Index i = 0; i < kept; ++i) row.push_back({first + i, 1, selected});
    if (kept == count) return;
    row.push_back({first + kept, count - kept - (selected ? 1 : 0), selected});
    if (selected) row.push_back({first + count - 1, 1, true});
  };
  // A small tensor is shown whole.
  const bool whole = tensorSize <= room;
  if (whole) add(0, footprint.first, false, room);
  for (Index run = 0; run < footprint.runs && std::ssize(row) <= room; ++run) {
    const Index start = footprint.first + run * footprint.stride;
    add(start, footprint.length, true,
        footprint.runs == 1 || whole ? room : std::max<Index>(room / 3, 6));
    if (run + 1 < footprint.runs)
      add(start + footprint.length, footprint.stride - footprint.length, false, whole ? room : 3);
  }
  if (whole) add(footprint.end(), tensorSize - footprint.end(), false, room);
  return row;
}

double share(Index part, Index whole) {
  return static_cast<double>(part) / static_cast<double>(whole);
}

}  // namespace

MemoryScene::MemoryScene(SharedSnapshot snapshot, Index item, Cell cell, Part part,
                         std::function<void(Cell)> selected)
    : snapshot_(std::move(snapshot)),
      plan_(*snapshot_->plan()),
      item_(item),
      part_(part),
      selected_(std::move(selected)) {
  select(cell);
}

void MemoryScene::select(Cell cell) {
  const MatrixLayout& layout = layoutOf(plan_, cell.matrix);
  cell_ = {cell.matrix, std::clamp<Index>(cell.row, 0, layout.rows - 1),
           std::clamp<Index>(cell.column, 0, layout.columns - 1)};
  tensors_ = memoryLayout(snapshot_->problem, plan_, item_, cell_, part_);
  selected_(cell_);
}

QString MemoryScene::description() const {
  QStringList lines;
  for (const TensorLayout& tensor : tensors_) {
    lines.append(tr("%1 has strides %2. %3 %4: %5")
                     .arg(qt(tensor.name), qt(formatShape(tensor.strides)), qt(tensor.stridesText),
                          qt(tensor.subscript), qt(tensor.footprintText)));
  }
  return lines.join(' ');
}

bool MemoryScene::click(QPointF point) {
  for (const TensorLayout& tensor : tensors_) {
    const QRectF box = matrixBox(tensor.matrix);
    if (!box.contains(point)) continue;
    const MatrixLayout& layout = layoutOf(plan_, tensor.matrix);
    select({tensor.matrix,
            static_cast<Index>((point.y() - box.top()) / box.height() *
                               static_cast<double>(layout.rows)),
            static_cast<Index>((point.x() - box.left()) / box.width() *
                               static_cast<double>(layout.columns))});
    return true;
  }
  return false;
}

bool MemoryScene::drag(QPointF origin, QPointF step) {
  if (std::exchange(dragOrigin_, origin) != origin) dragPoint_ = origin;
  return click(dragPoint_ += step);
}

bool MemoryScene::press(int key) {
  const QPoint move = arrowStep(key);
  if (move.isNull() && !matrixOfKey(key)) return false;
  const HeadBands bands = headBands(plan_, cell_.matrix);
  const Index down = part_ == Part::Head && bands.byRows ? bands.size : 1;
  const Index across = part_ == Part::Head && !bands.byRows ? bands.size : 1;
  select({matrixOfKey(key).value_or(cell_.matrix), cell_.row + move.y() * down,
          cell_.column + move.x() * across});
  return true;
}

QColor MemoryScene::colourOf(const TensorLayout& tensor, double strength) const {
  const HeadBands bands = headBands(plan_, tensor.matrix);
  const Region& region = tensor.region;
  const Index first = bands.byRows ? region.row : region.column,
              count = bands.byRows ? region.rows : region.columns;
  if (plan_.heads == 1 || count > bands.size) return blend(theme().page, theme().accent, strength);
  return theme().head(first / bands.size * bands.headsEach, strength);
}

void MemoryScene::paint(QPainter& painter, const QRectF& bounds) {
  const double height = std::min(bounds.height() / 3, 200.0);
  for (size_t i = 0; i < tensors_.size(); ++i) {
    const QRectF row(bounds.left(), bounds.top() + static_cast<double>(i) * height, bounds.width(),
                     height);
    if (i > 0) drawRule(painter, row.topLeft(), row.topRight(), theme().line);
    paintTensor(painter, row.adjusted(0, 6, 0, -6), tensors_[i]);
  }
}

void MemoryScene::paintTensor(QPainter& painter, const QRectF& bounds, const TensorLayout& tensor) {
  const Problem& problem = snapshot_->problem;
  const Index size = elementCount(tensor.shape);
  const MatrixLayout& layout = layoutOf(plan_, tensor.matrix);
  const std::string_view mark = tensor.matrix == Matrix::Out
                                    ? ""
                                    : opMark(tensor.matrix == Matrix::A ? problem.a : problem.b);
  drawTitle(painter, {bounds.left(), bounds.top(), matrixWidth, 20}, qt(tensor.name) + qt(mark),
            QString("%1 × %2").arg(layout.rows).arg(layout.columns));
  paintMatrix(painter, {bounds.left(), bounds.top() + 26, matrixWidth, bounds.height() - 30},
              tensor);

  const QRectF right = bounds.adjusted(matrixWidth + 24, 0, 0, 0);
  const double spare = std::max(right.height() - 128, 0.0);
  drawTitle(painter, topLine(right), tr("Strides %1").arg(qt(formatShape(tensor.strides))),
            qt(tensor.stridesText));
  const QRectF whole(right.left(), right.top() + 26, right.width() - 70, 14 + spare * 0.2);
  paintWhole(painter, whole, tensor);
  drawLine(painter, {whole.right(), whole.top(), 70, whole.height()},
           qt(formatBytes(static_cast<double>(size * tensor.elementBytes))), textFont(12),
           theme().muted, Qt::AlignRight);

  const QRectF near(right.left(), whole.bottom() + 14 + spare * 0.4, right.width(),
                    24 + spare * 0.1);
  const auto [begin, end, endX] = paintCloseUp(painter, near, tensor);
  painter.setPen(Qt::NoPen);
  painter.setBrush(colourOf(tensor, 0.1));
  painter.drawPolygon(
      QPolygonF({{whole.left() + whole.width() * share(begin, size), whole.bottom() + 1},
                 {whole.left() + whole.width() * share(end, size), whole.bottom() + 1},
                 {endX, near.top() - 1},
                 {near.left(), near.top() - 1}}));
  drawTitle(painter, {right.left(), near.bottom() + 22, right.width(), 20}, qt(tensor.subscript),
            qt(tensor.footprintText));
}

void MemoryScene::paintMatrix(QPainter& painter, const QRectF& room, const TensorLayout& tensor) {
  const MatrixLayout& layout = layoutOf(plan_, tensor.matrix);
  const QSizeF cells(static_cast<double>(layout.columns), static_cast<double>(layout.rows));
  const double side =
      std::min({room.width() / cells.width(), room.height() / cells.height(), 22.0});
  // A thin matrix stays thick enough to see and to click.
  const QRectF box(room.topLeft(), (cells * side).expandedTo((cells * 14).boundedTo({42, 42})));
  matrixBoxes_[static_cast<size_t>(tensor.matrix)] = box;
  const QSizeF cell(box.width() / cells.width(), box.height() / cells.height());
  const auto rectOf = [&](const Region& region) {
    return QRectF(box.left() + cell.width() * static_cast<double>(region.column),
                  box.top() + cell.height() * static_cast<double>(region.row),
                  std::max(cell.width() * static_cast<double>(region.columns), leastMark),
                  std::max(cell.height() * static_cast<double>(region.rows), leastMark));
  };
  painter.fillRect(box, theme().chip);
  const HeadBands bands = headBands(plan_, tensor.matrix);
  for (Index band = 0; plan_.heads > 1 && bands.count <= 64 && band < bands.count; ++band) {
    const Index first = band * bands.size;
    painter.fillRect(rectOf(bands.byRows ? Region{first, 0, bands.size, layout.columns}
                                         : Region{0, first, layout.rows, bands.size}),
                     theme().head(band * bands.headsEach, 0.18));
  }
  painter.fillRect(rectOf(tensor.region), colourOf(tensor, 0.85));
  for (Index row = 1; cell.height() >= 5 && row < layout.rows; ++row) {
    const double y = rectOf({row, 0}).top();
    drawRule(painter, {box.left(), y}, {box.right(), y}, theme().page);
  }
  for (Index column = 1; cell.width() >= 5 && column < layout.columns; ++column) {
    const double x = rectOf({0, column}).left();
    drawRule(painter, {x, box.top()}, {x, box.bottom()}, theme().page);
  }
  drawOutline(painter, box, QPen(theme().line));
  if (cell_.matrix == tensor.matrix) {
    drawOutline(painter, rectOf({cell_.row, cell_.column, 1, 1}).adjusted(-1, -1, 1, 1),
                QPen(theme().text, 1.5));
  }
}

void MemoryScene::paintWhole(QPainter& painter, const QRectF& strip,
                             const TensorLayout& tensor) const {
  const Index size = elementCount(tensor.shape);
  const auto rectOf = [&](Index first, Index count) {
    const double width = std::max(strip.width() * share(count, size), leastMark);
    return QRectF(
        std::min(strip.left() + strip.width() * share(first, size), strip.right() - width),
        strip.top(), width, strip.height());
  };
  const MatrixLayout& layout = layoutOf(plan_, tensor.matrix);
  const Index itemSize = layout.rows * layout.columns;
  painter.fillRect(strip, theme().chip);
  const Footprint& footprint = tensor.footprint;
  if (footprint.runs == 1 || strip.width() * share(footprint.stride, size) >= 2 * leastMark) {
    for (Index run = 0; run < footprint.runs; ++run) {
      painter.fillRect(rectOf(footprint.first + run * footprint.stride, footprint.length),
                       colourOf(tensor, 0.85));
    }
  } else {
    // Too many to tell apart: the colour shows how dense they are.
    painter.fillRect(rectOf(footprint.first, footprint.end() - footprint.first),
                     colourOf(tensor, 0.4 + 0.45 * share(footprint.length, footprint.stride)));
  }
  for (Index start = itemSize; strip.width() * share(itemSize, size) >= 6 && start < size;
       start += itemSize) {
    const double x = strip.left() + strip.width() * share(start, size);
    drawRule(painter, {x, strip.top() - 2}, {x, strip.bottom() + 2}, theme().muted);
  }
  drawOutline(painter, strip, QPen(theme().line));
}

MemoryScene::Shown MemoryScene::paintCloseUp(QPainter& painter, const QRectF& strip,
                                             const TensorLayout& tensor) const {
  const QFont font = textFont(11), small = textFont(10);
  const MatrixLayout& layout = layoutOf(plan_, tensor.matrix);
  const Index size = elementCount(tensor.shape);
  const Index perLine = cacheLineBytes / tensor.elementBytes;
  const double width = std::max(
      {textWidth(font, QString::number(tensor.footprint.end())) + 8,
       textWidth(small, QString("%1,%2").arg(layout.rows - 1).arg(layout.columns - 1)) + 6, 24.0});
  constexpr double moreWidth = 16;
  QRectF box(strip.topLeft(), QSizeF(0, strip.height()));
  Index end = 0;
  const std::vector<StripCell> shown =
      closeUp(tensor.footprint, size,
              std::max<Index>(static_cast<Index>((strip.width() - moreWidth) / width) - 2, 6));
  for (const StripCell& piece : shown) {
    const QString label = piece.count == 1 ? QString::number(piece.offset)
                          : piece.selected ? tr("%1 more").arg(qt(formatCount(piece.count)))
                                           : tr("skip %1").arg(qt(formatCount(piece.count)));
    const double needed = piece.count == 1 ? width : textWidth(font, label) + 12;
    if (box.right() + needed > strip.right() - moreWidth) {
      drawLine(painter, {box.right() + 2, box.top(), moreWidth, box.height()}, "…", font,
               theme().muted);
      break;
    }
    box = QRectF(box.right(), box.top(), needed, box.height());
    end = piece.offset + piece.count;
    painter.fillRect(box.adjusted(0.5, 0, -0.5, 0),
                     piece.selected ? colourOf(tensor, 0.42) : theme().chip);
    drawLine(painter, box, label, font, piece.selected ? theme().text : theme().muted,
             Qt::AlignHCenter);
    if (piece.count > 1) continue;
    if (piece.offset % perLine == 0)
      drawRule(painter, box.topLeft(), box.bottomLeft() + QPointF(0, 3), QPen(theme().text, 1.5));
    if (piece.selected) {
      const Cell cell = cellAt(plan_, tensor.matrix, piece.offset);
      drawLine(painter, {box.left(), box.bottom() + 2, box.width(), 14},
               QString("%1,%2").arg(cell.row).arg(cell.column), small, theme().muted,
               Qt::AlignHCenter);
    }
  }
  return {shown.front().offset, end, box.right()};
}

}  // namespace matlens
