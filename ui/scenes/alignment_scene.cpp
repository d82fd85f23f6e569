#include "ui/scenes/alignment_scene.h"

#include <numeric>

#include "engine/plan/explain.h"
#include "ui/scenes/draw.h"

namespace matlens {
namespace {

constexpr double gap = 4;
constexpr double labelHeight = 18;
constexpr double nameWidth = 32;
constexpr double roleWidth = 56;

QString noteOf(const AxisCell& cell) { return qt(noteLabel(cell)); }

void drawChip(QPainter& painter, const QRectF& box, const AlignedAxis& axis, const AxisCell& cell) {
  const Theme& t = theme();
  if (cell.clashes) {
    drawRounded(painter, box.adjusted(1, 1, -1, -1), t.tint(t.bad), QPen(t.bad, 2));
  } else if (cell.stretched || cell.added) {
    drawRounded(painter, box.adjusted(0.5, 0.5, -0.5, -0.5), t.page,
                QPen(t.muted, 1, Qt::DashLine));
  } else {
    drawRounded(painter, box, axis.role == AxisRole::Summed ? t.summed : t.chip);
  }
  const QString note = noteOf(cell);
  const QRectF inside = box.adjusted(2, 2, -2, -2);
  drawLine(painter, inside.adjusted(0, 0, 0, note.isEmpty() ? 0 : -12), qt(sizeLabel(axis, cell)),
           textFont(12, cell.clashes ? QFont::Bold : QFont::Normal), cell.clashes ? t.bad : t.text,
           Qt::AlignHCenter);
  drawLine(painter, inside.adjusted(0, 15, 0, 0), note, textFont(10), t.muted, Qt::AlignHCenter);
}

void drawRole(QPainter& painter, const QRectF& box, const AlignedAxis& axis,
              Qt::Alignment alignment) {
  drawLine(painter, box, qt(nameOf(axis.role)), textFont(11),
           axis.clashes() ? theme().bad : theme().muted, alignment);
}

}  // namespace

AlignmentScene::AlignmentScene(SharedSnapshot snapshot) : snapshot_(std::move(snapshot)) {
  for (const auto& tensor : alignedTensors) {
    if (std::ranges::any_of(snapshot_->inference.axes, [&](const AlignedAxis& axis) {
          return (axis.*tensor.second).has_value();
        })) {
      tensors_.push_back(tensor);
    }
  }
  for (const AlignedAxis& axis : snapshot_->inference.axes) {
    double width = textWidth(textFont(11), qt(nameOf(axis.role)));
    for (const auto& [name, member] : tensors_) {
      const auto& cell = axis.*member;
      if (!cell) continue;
      width = std::max({width, textWidth(textFont(12, QFont::Bold), qt(sizeLabel(axis, *cell))) + 6,
                        std::min(textWidth(textFont(10), noteOf(*cell)) + 6, 72.0)});
      if (!noteOf(*cell).isEmpty()) chipHeight_ = 33;
    }
    widths_.push_back(width + gap);
  }
}

bool AlignmentScene::fitsAcross(double width) const {
  return std::accumulate(widths_.begin(), widths_.end(), nameWidth) <= width;
}

double AlignmentScene::heightFor(double width) const {
  const size_t rows = fitsAcross(width) ? tensors_.size() : widths_.size();
  return headingHeight + labelHeight + static_cast<double>(rows) * (chipHeight_ + gap);
}

void AlignmentScene::paint(QPainter& painter, const QRectF& bounds) {
  const QRectF area = drawHeading(painter, bounds, tr("How the axes line up"));
  fitsAcross(area.width()) ? paintAcross(painter, area) : paintDown(painter, area);
}

void AlignmentScene::paintAcross(QPainter& painter, const QRectF& area) const {
  const double spare = (area.width() - std::accumulate(widths_.begin(), widths_.end(), nameWidth)) /
                       static_cast<double>(widths_.size());
  double x = area.left() + nameWidth + gap;
  for (size_t column = 0; column < widths_.size(); ++column) {
    const AlignedAxis& axis = snapshot_->inference.axes[column];
    QRectF box(x, area.top() + labelHeight, widths_[column] + spare - gap, chipHeight_);
    drawRole(painter, {x, area.top() - 2, box.width(), labelHeight}, axis, Qt::AlignHCenter);
    for (const auto& [name, member] : tensors_) {
      if (column == 0) {
        drawLine(painter, {area.left(), box.top(), nameWidth, chipHeight_}, qt(name),
                 textFont(13, QFont::DemiBold), theme().text);
      }
      if (const auto& cell = axis.*member) drawChip(painter, box, axis, *cell);
      box.translate(0, chipHeight_ + gap);
    }
    x += box.width() + gap;
  }
}

void AlignmentScene::paintDown(QPainter& painter, const QRectF& area) const {
  const double width = (area.width() - roleWidth) / static_cast<double>(tensors_.size());
  double x = area.left() + roleWidth + gap;
  for (const auto& [name, member] : tensors_) {
    QRectF box(x, area.top() + labelHeight, width - gap, chipHeight_);
    drawLine(painter, {x, area.top() - 2, box.width(), labelHeight}, qt(name),
             textFont(13, QFont::DemiBold), theme().text, Qt::AlignHCenter);
    for (const AlignedAxis& axis : snapshot_->inference.axes) {
      if (name == "A")
        drawRole(painter, {area.left(), box.top(), roleWidth, chipHeight_}, axis, Qt::AlignLeft);
      if (const auto& cell = axis.*member) drawChip(painter, box, axis, *cell);
      box.translate(0, chipHeight_ + gap);
    }
    x += width;
  }
}

QString AlignmentScene::description() const {
  QStringList lines;
  for (const AlignedAxis& axis : snapshot_->inference.axes) {
    QStringList cells;
    for (const auto& [name, member] : tensors_) {
      if (const auto& cell = axis.*member) cells << qt(name) + " " + qt(sizeLabel(axis, *cell));
    }
    lines << qt(nameOf(axis.role)) + ": " + cells.join(", ") +
                 (axis.clashes() ? tr(", which clash") : "");
  }
  return lines.join(". ");
}

}  // namespace matlens
