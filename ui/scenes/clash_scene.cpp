#include "ui/scenes/clash_scene.h"

#include "engine/plan/explain.h"
#include "engine/plan/sizes.h"
#include "ui/scenes/arrangement.h"
#include "ui/scenes/draw.h"
#include "ui/scenes/grid.h"

namespace matlens {
namespace {

/// One tensor as a block: its last two axes are the edges, and the others its batch.
struct TensorBlock {
  QString title;
  std::vector<AxisCell> axes;

  const AxisCell& rows() const { return axes[axes.size() - 2]; }
  const AxisCell& columns() const { return axes.back(); }
  std::span<const AxisCell> batch() const { return std::span(axes).first(axes.size() - 2); }
};

TensorBlock blockOf(const QString& title, const Inference& inference,
                    std::optional<AxisCell> AlignedAxis::* member) {
  TensorBlock block{title, {}};
  for (const AlignedAxis& axis : inference.axes) {
    const auto& cell = axis.*member;
    if (cell && !(cell->added && axis.role == AxisRole::Batch)) block.axes.push_back(*cell);
  }
  while (block.axes.size() < 2) block.axes.emplace(block.axes.begin());
  return block;
}

QFont fontOf(const AxisCell& axis) {
  return axis.clashes ? textFont(15, QFont::Bold) : textFont(13);
}
QColor colourOf(const AxisCell& axis) { return axis.clashes ? theme().bad : theme().muted; }
QString sizeText(const AxisCell& axis) {
  return qt(axis.name.empty() ? formatCount(axis.symbol) : labelledSize(axis.symbol, axis.name));
}

Slot slotOf(const TensorBlock& block) {
  return {{drawnLength(block.columns().size), drawnLength(block.rows().size)},
          110,
          {textWidth(fontOf(block.rows()), sizeText(block.rows())) + 12, 32, 6, 46}};
}

void drawBlock(QPainter& painter, const TensorBlock& block, const QRectF& box, double width) {
  const Theme& t = theme();
  drawTitle(painter, {box.left(), box.top() - 30, width, 20}, block.title, {});
  const bool batchClashes = std::ranges::any_of(block.batch(), &AxisCell::clashes);
  if (!block.batch().empty())
    painter.fillRect(box.translated(6, -6), batchClashes ? blend(t.page, t.bad, 0.6) : t.line);
  painter.fillRect(box, t.head(0, 0.22));

  const auto drawEdge = [&](const AxisCell& axis, const QLineF& edge, const QRectF& label,
                            Qt::Alignment alignment) {
    painter.setPen(QPen(colourOf(axis), axis.clashes ? 4 : 1, Qt::SolidLine, Qt::FlatCap));
    painter.drawLine(edge);
    drawLine(painter, label, sizeText(axis), fontOf(axis), colourOf(axis), alignment);
  };
  drawEdge(block.rows(), QLineF(box.topLeft(), box.bottomLeft()).translated(-4, 0),
           {box.left() - 210, box.top(), 200, box.height()}, Qt::AlignRight);
  drawEdge(block.columns(), QLineF(box.bottomLeft(), box.bottomRight()).translated(0, 4),
           {box.center().x() - 100, box.bottom() + 8, 200, 18}, Qt::AlignHCenter);

  QRectF line(box.left(), box.bottom() + 27, width, 18);
  const auto append = [&](const QString& text, const AxisCell& style) {
    if (line.width() > 12) drawLine(painter, line, text, fontOf(style), colourOf(style));
    line.setLeft(line.left() + textWidth(fontOf(style), text) + 7);
  };
  if (!block.batch().empty()) append(tr("batch"), {});
  for (const AxisCell& axis : block.batch()) append(sizeText(axis), axis);
}

}  // namespace

void ClashScene::paint(QPainter& painter, const QRectF& bounds) {
  const auto& [problem, inference, fixes] = *snapshot_;
  std::vector<TensorBlock> blocks{blockOf("A" + qt(opMark(problem.a)), inference, &AlignedAxis::a),
                                  blockOf("B" + qt(opMark(problem.b)), inference, &AlignedAxis::b)};
  // If the product itself is fine, the clash is between Out and C.
  if (inference.plan.error().field == "addend") {
    blocks = {blockOf("A·B", inference, &AlignedAxis::out),
              blockOf("C", inference, &AlignedAxis::addend)};
  }
  const Arrangement arranged =
      arrange({slotOf(blocks[0]), slotOf(blocks[1]), Slot{{0, 0}}}, bounds, 1);
  for (size_t i = 0; i < blocks.size(); ++i)
    drawBlock(painter, blocks[i], arranged.boxes[i], arranged.titleWidths[i]);
}

QString ClashScene::description() const { return qt(snapshot_->inference.plan.error().message); }

}  // namespace matlens
