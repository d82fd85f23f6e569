#include "ui/learn/card_scene.h"

#include "ui/scenes/draw.h"

namespace matlens::learn {
namespace {

constexpr double gap = 10;

}  // namespace

QRectF CardScene::rectOf(int card) const {
  const auto rows = static_cast<double>(ceilDiv(std::ssize(cards_), perRow_));
  const QSizeF pitch((bounds_.width() + gap) / perRow_, (bounds_.height() + gap) / rows);
  const int row = card / perRow_;
  return {bounds_.topLeft() + QPointF(card % perRow_ * pitch.width(), row * pitch.height()),
          pitch - QSizeF(gap, gap)};
}

void CardScene::paint(QPainter& painter, const QRectF& bounds) {
  bounds_ = bounds;
  const Theme& t = theme();
  for (int index = 0; index < std::ssize(cards_); ++index) {
    const auto& [title, detail, mark] = cards_[index];
    const QColor colour = mark == Mark::Right ? t.good : mark == Mark::Wrong ? t.bad : t.accent;
    const QRectF box = rectOf(index);
    drawRounded(painter, box, mark == Mark::None ? t.panel : t.tint(colour),
                QPen(mark != Mark::None || hovered_ == index ? colour : t.line,
                     mark == Mark::None ? 1 : 1.6));
    QRectF text = box.adjusted(42, 0, -8, 0);
    const double detailHeight =
        detail.isEmpty() ? 0 : wrappedHeight(textFont(13), detail, text.width()) + 2;
    const double titleHeight = titlePixels_ + 7;
    text = {text.left(), box.center().y() - (titleHeight + detailHeight) / 2, text.width(),
            titleHeight};
    const QFont font = textFont(titlePixels_, QFont::DemiBold);
    drawLine(painter, {box.left() + 4, text.top(), 34, titleHeight},
             mark == Mark::Right   ? "✓"
             : mark == Mark::Wrong ? "✗"
                                   : QString::number(index + 1),
             font, colour, Qt::AlignHCenter);
    drawLine(painter, text, title, font, t.text);
    drawWrapped(painter, text.translated(0, titleHeight + 1), detail, textFont(13), t.muted);
  }
}

QString CardScene::description() const {
  QStringList texts;
  for (const auto& [title, detail, mark] : cards_) {
    const QString state = mark == Mark::Current ? tr(" (selected)")
                          : mark == Mark::Right ? tr(" (right)")
                          : mark == Mark::Wrong ? tr(" (wrong)")
                                                : "";
    texts.append(QString("%1: %2%3.").arg(texts.size() + 1).arg(title, state));
  }
  return texts.join(' ');
}

std::optional<int> CardScene::cardAt(QPointF point) const {
  for (int index = 0; index < std::ssize(cards_); ++index) {
    if (rectOf(index).contains(point)) return index;
  }
  return std::nullopt;
}

bool CardScene::hover(std::optional<QPointF> point) {
  const std::optional<int> card = point ? cardAt(*point) : std::nullopt;
  return std::exchange(hovered_, card) != card;
}

bool CardScene::click(QPointF point) {
  const std::optional<int> card = cardAt(point);
  if (card) choose_(*card);
  return card.has_value();
}

}  // namespace matlens::learn
