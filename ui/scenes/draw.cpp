#include "ui/scenes/draw.h"

#include <QStaticText>

#include "engine/core/text.h"

namespace matlens {
namespace {

constexpr int wrapped = Qt::AlignLeft | Qt::AlignTop | static_cast<int>(Qt::TextWordWrap);

/// Laying text out costs far more than drawing it, and cells repeat the same few numbers.
const QStaticText& laidOut(const QString& text, const QFont& font) {
  static QHash<std::pair<QString, int>, QStaticText> cache;
  static const auto release = QObject::connect(qApp, &QObject::destroyed, [] { cache.clear(); });
  if (cache.size() > 8192) cache.clear();
  QStaticText& entry = cache[{text, font.pixelSize()}];
  if (entry.text().isEmpty()) {
    entry.setTextFormat(Qt::PlainText);
    entry.setText(text);
    entry.prepare({}, font);
  }
  return entry;
}

/// In a crowded cell, "-0.0123" says no more than "-.01".
QString cellText(Value value, int digits) {
  const auto shorten = [&](double part) {
    const double scale = std::pow(10.0, digits);
    return std::abs(part) < 1 && std::abs(value) >= 1e-3 ? std::round(part * scale) / scale : part;
  };
  QString text = qt(formatValue({shorten(value.real()), shorten(value.imag())}, digits));
  return digits < 3 && std::abs(value) < 1 ? text.replace("0.", ".") : text;
}

}  // namespace

double textWidth(const QFont& font, const QString& text) {
  return QFontMetricsF(font).horizontalAdvance(text);
}

double wrappedHeight(const QFont& font, const QString& text, double width) {
  return QFontMetricsF(font).boundingRect({0, 0, width, 1e6}, wrapped, text).height();
}

void drawLine(QPainter& painter, const QRectF& box, const QString& text, const QFont& font,
              const QColor& colour, Qt::Alignment alignment) {
  painter.setFont(font);
  painter.setPen(colour);
  const QString fitted = QFontMetricsF(font).elidedText(text, Qt::ElideRight, box.width() + 1);
  painter.drawText(
      box, static_cast<int>(alignment | Qt::AlignVCenter) | Qt::TextDontClip | Qt::TextSingleLine,
      fitted);
}

double drawWrapped(QPainter& painter, const QRectF& box, const QString& text, const QFont& font,
                   const QColor& colour) {
  painter.setFont(font);
  painter.setPen(colour);
  QRectF used;
  painter.drawText(box, wrapped | Qt::TextDontClip, text, &used);
  return used.height();
}

QRectF drawHeading(QPainter& painter, const QRectF& bounds, const QString& text) {
  drawLine(painter, {bounds.left(), bounds.top(), bounds.width(), 20}, text,
           textFont(14, QFont::DemiBold), theme().text);
  return bounds.adjusted(0, headingHeight, 0, 0);
}

void drawRounded(QPainter& painter, const QRectF& box, const QColor& fill, const QPen& outline) {
  painter.setPen(outline);
  painter.setBrush(fill);
  painter.drawRoundedRect(box, 5, 5);
}

void drawOutline(QPainter& painter, const QRectF& box, const QPen& pen) {
  painter.setPen(pen);
  painter.setBrush(Qt::NoBrush);
  painter.drawRect(box);
}

void drawTitle(QPainter& painter, const QRectF& box, const QString& title, const QString& detail) {
  const QFont bold = textFont(13, QFont::DemiBold);
  drawLine(painter, box, title, bold, theme().text);
  const QRectF rest = box.adjusted(textWidth(bold, title) + 8, 0, 0, 0);
  if (rest.width() > 20) drawLine(painter, rest, detail, textFont(12), theme().muted);
}

CellWriter::CellWriter(QSizeF cell, std::span<const Value> values, const QString& suffix) {
  constexpr int smallest = 9;
  const int largest = std::min(14, static_cast<int>(cell.height() * 0.62 + 1.5));
  if (largest < smallest || cell.width() < 11) return;
  for (const int digits : {3, 2}) {
    QStringList texts;
    QString longest;
    for (const Value value : values) {
      texts.push_back(cellText(value, digits) + suffix);
      if (texts.back().size() > longest.size()) longest = texts.back();
    }
    // Measured as if every digit were the widest.
    for (QChar& letter : longest) letter = letter.isDigit() ? QChar('4') : letter;
    const int pixels =
        std::min(largest, static_cast<int>(14 * (cell.width() - 2.5) /
                                           std::max(textWidth(textFont(14), longest), 1.0)));
    if (pixels < (digits == 3 ? std::min(11, largest) : smallest)) continue;
    font_ = textFont(pixels);
    texts_ = texts;
    return;
  }
}

void CellWriter::draw(QPainter& painter, const QRectF& cell, Index index,
                      const QColor& colour) const {
  if (painter.font() != font_) painter.setFont(font_);
  if (painter.pen() != QPen(colour)) painter.setPen(colour);
  const QStaticText& text = laidOut(texts_[index], font_);
  painter.drawStaticText(cell.center() - QPointF(text.size().width(), text.size().height()) / 2,
                         text);
}

}  // namespace matlens
