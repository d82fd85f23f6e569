#include "ui/scenes/frameworks_scene.h"

#include "engine/plan/dialect.h"
#include "ui/scenes/draw.h"

namespace matlens {
namespace {

constexpr double leastRowHeight = 42;
constexpr double mostRowHeight = 52;
constexpr double nameWidth = 196;
constexpr double tagWidth = 64;

QString outcomeOf(const DialectAnswer& answer) {
  return answer.shape ? qt(formatSizes(*answer.shape)) : tr("refused");
}

}  // namespace

FrameworksScene::FrameworksScene(std::vector<DialectAnswer> answers, Dialect own, Dialect selected,
                                 std::function<void(Dialect)> select)
    : answers_(std::move(answers)),
      own_(own),
      selected_(static_cast<Index>(selected)),
      select_(std::move(select)) {}

double FrameworksScene::heightFor(double /*width*/) const {
  return headingHeight + leastRowHeight * static_cast<double>(answers_.size());
}

void FrameworksScene::paint(QPainter& painter, const QRectF& bounds) {
  const auto differing = std::ranges::count(answers_, false, &DialectAnswer::agrees);
  table_ = drawHeading(painter, bounds, tr("The same operands in each framework"));
  drawLine(painter, {bounds.left(), bounds.top(), bounds.width() - 8, 20},
           differing == 0 ? tr("All agree")
                          : (differing == 1 ? tr("%1 differs from %2") : tr("%1 differ from %2"))
                                .arg(differing)
                                .arg(qt(nameOf(own_))),
           textFont(12), theme().muted, Qt::AlignRight);
  const auto count = static_cast<double>(answers_.size());
  table_.setHeight(std::min(table_.height(), mostRowHeight * count));
  QRectF box(table_.topLeft(), QSizeF(table_.width(), table_.height() / count));
  for (const DialectAnswer& answer : answers_) {
    paintRow(painter, box, answer);
    box.translate(0, box.height());
  }
}

void FrameworksScene::paintRow(QPainter& painter, const QRectF& box,
                               const DialectAnswer& answer) const {
  const Theme& t = theme();
  if (&answer == &selected()) {
    drawRounded(painter, box.adjusted(1, 1, -1, -1), t.accentTint, QPen(t.accent));
  } else {
    painter.fillRect(QRectF(box.left(), box.top(), box.width(), 1), t.line);
  }
  const QRectF upper(box.left() + 10, box.center().y() - 18, box.width() - 18, 19);
  const QRectF lower = upper.translated(0, 17);
  const double beside = nameWidth - upper.width() - 10;
  drawLine(painter, upper.adjusted(0, 0, beside, 0), qt(nameOf(answer.dialect)),
           textFont(13, QFont::DemiBold), t.text);
  drawLine(painter, lower.adjusted(0, 0, beside, 0), qt(rulesOf(answer.dialect).call), textFont(11),
           t.muted);

  const QString reason = qt(briefReason(answers_, answer));
  drawLine(painter,
           upper.adjusted(nameWidth, 0, -tagWidth, 0).translated(0, reason.isEmpty() ? 8 : 0),
           outcomeOf(answer), textFont(13, QFont::DemiBold), answer.shape ? t.text : t.bad);
  drawLine(painter, lower.adjusted(nameWidth, 0, 0, 0), reason, textFont(12), t.muted);
  const bool isOwn = answer.dialect == own_;
  if (isOwn || !answer.agrees) {
    drawLine(painter, upper.translated(0, reason.isEmpty() ? 8 : 0),
             isOwn ? tr("in use") : tr("differs"), textFont(11, QFont::DemiBold),
             isOwn ? t.accent : t.warning, Qt::AlignRight);
  }
}

QString FrameworksScene::description() const {
  QStringList lines;
  for (const DialectAnswer& answer : answers_) {
    lines.insert(
        &answer == &selected() ? 0 : lines.size(),
        QString("%1: %2. %3")
            .arg(qt(nameOf(answer.dialect)), outcomeOf(answer), qt(briefReason(answers_, answer)))
            .trimmed());
  }
  return lines.join(' ');
}

void FrameworksScene::pick(Index row) {
  selected_ = std::clamp<Index>(row, 0, std::ssize(answers_) - 1);
  select_(selected().dialect);
}

bool FrameworksScene::click(QPointF point) {
  if (!table_.contains(point)) return false;
  pick(static_cast<Index>((point.y() - table_.top()) / table_.height() *
                          static_cast<double>(answers_.size())));
  return true;
}

bool FrameworksScene::press(int key) {
  if (key != Qt::Key_Up && key != Qt::Key_Down) return false;
  pick(selected_ + (key == Qt::Key_Up ? -1 : 1));
  return true;
}

}  // namespace matlens
