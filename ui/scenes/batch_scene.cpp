#include "ui/scenes/batch_scene.h"

#include "ui/scenes/draw.h"

namespace matlens {
namespace {

constexpr double chipHeight = 19;
constexpr double rowPitch = 32;
constexpr double nameWidth = 36;

QString positionText(Index item, const Shape& batch) {
  return qt(formatShape(unravel(item, batch))).sliced(1).chopped(1);
}

}  // namespace

BatchScene::BatchScene(SharedSnapshot snapshot, Index item, std::function<void(Index)> choose)
    : snapshot_(std::move(snapshot)), item_(item), choose_(std::move(choose)) {}

double BatchScene::heightFor(double /*width*/) const {
  return headingHeight + 2 * rowPitch + chipHeight + 1;
}

BatchScene::Chips BatchScene::paintRow(QPainter& painter, const QRectF& row, Matrix matrix,
                                       const QString& name) const {
  const Theme& t = theme();
  drawLine(painter, row, name, textFont(13, QFont::DemiBold), t.text);
  const Plan& plan = *snapshot_->plan();
  const Shape batch = ownBatch(snapshot_->problem, plan, matrix);
  const Index count = elementCount(batch);
  const Index chosen = ownItem(snapshot_->problem, plan, matrix, item_);
  const auto label = [&](Index item) {
    return batch.empty() ? tr("shared") : positionText(item, batch).remove(' ');
  };

  // A long batch is shown a page at a time, with room for an ellipsis at each end.
  const QFont font = textFont(11);
  QRectF area = row.adjusted(nameWidth, 0, 0, 0);
  const double least = std::min(textWidth(font, label(count - 1)) + 14, area.width() - 28);
  if (static_cast<double>(count) * least > area.width()) area.adjust(14, 0, -14, 0);
  const Index shown = std::clamp<Index>(static_cast<Index>(area.width() / least), 1, count);
  const Index first = std::min(chosen / shown * shown, count - shown);
  if (first > 0)
    drawLine(painter, {area.left() - 14, row.top(), 14, chipHeight}, "…", font, t.muted);
  if (first + shown < count)
    drawLine(painter, {area.right() + 3, row.top(), 14, chipHeight}, "…", font, t.muted);

  Chips chips;
  const double pitch = area.width() / static_cast<double>(shown);
  for (Index item = first; item < first + shown; ++item) {
    const QRectF chip(area.left() + static_cast<double>(item - first) * pitch, row.top(), pitch - 3,
                      chipHeight);
    const bool lit = item == chosen;
    drawRounded(painter, chip, lit ? t.accentTint : t.chip,
                lit ? QPen(t.accent, 1.5) : QPen(Qt::NoPen));
    drawLine(painter, chip, label(item), font, lit ? t.accent : t.muted, Qt::AlignHCenter);
    chips[item] = chip;
  }
  return chips;
}

void BatchScene::paint(QPainter& painter, const QRectF& bounds) {
  const QRectF area = drawHeading(painter, bounds, tr("Batch items"));
  drawLine(painter, {bounds.left() + 96, bounds.top(), bounds.width() - 99, 20}, description(),
           textFont(12), theme().muted, Qt::AlignRight);
  const auto row = [&](int index) {
    return QRectF(area.left(), area.top() + index * rowPitch, area.width(), chipHeight);
  };
  const Chips a = paintRow(painter, row(0), Matrix::A, "A");
  outChips_ = paintRow(painter, row(1), Matrix::Out, "Out");
  const Chips b = paintRow(painter, row(2), Matrix::B, "B");

  for (const auto& [item, out] : outChips_) {
    painter.setPen(item == item_ ? QPen(theme().accent, 2) : QPen(theme().line, 1));
    for (const Matrix matrix : {Matrix::A, Matrix::B}) {
      const bool above = matrix == Matrix::A;
      const Chips& chips = above ? a : b;
      const auto source = chips.find(ownItem(snapshot_->problem, *snapshot_->plan(), matrix, item));
      if (source == chips.end()) continue;
      const QRectF& chip = source->second;
      const double x = std::clamp(out.center().x(), chip.left() + chip.width() / 8,
                                  chip.right() - chip.width() / 8);
      painter.drawLine(QPointF(x, above ? chip.bottom() : chip.top()),
                       QPointF(out.center().x(), above ? out.top() : out.bottom()));
    }
  }
}

bool BatchScene::click(QPointF point) {
  const auto hit = std::ranges::find_if(
      outChips_, [&](const auto& chip) { return chip.second.contains(point); });
  if (hit != outChips_.end()) choose_(hit->first);
  return hit != outChips_.end();
}

QString BatchScene::description() const {
  const auto name = [&](Matrix matrix, const QString& tensor) {
    const Shape batch = ownBatch(snapshot_->problem, *snapshot_->plan(), matrix);
    const Index item = ownItem(snapshot_->problem, *snapshot_->plan(), matrix, item_);
    return batch.empty() ? tensor : QString("%1[%2]").arg(tensor, positionText(item, batch));
  };
  return QString("%1 = %2 × %3")
      .arg(name(Matrix::Out, "Out"), name(Matrix::A, "A"), name(Matrix::B, "B"));
}

}  // namespace matlens
