#include "ui/scenes/draw.h"

#include <QCoreApplication>
#include <QStaticText>
#include <mutex>

#include "engine/core/text.h"

namespace matlens {
namespace {

struct TextKey {
  QString text;
  QFont font;
  int width;

  bool operator==(const TextKey&) const = default;
  friend size_t qHash(const TextKey& key, size_t seed) {
    return qHashMulti(seed, key.text, key.font.pixelSize(), key.width);
  }
};

QHash<TextKey, QStaticText>& textCache() {
  static QHash<TextKey, QStaticText> cache;
  return cache;
}

/// Laying text out costs far more than drawing it, and most of it is the same from frame to frame.
/// With a `width`, it wraps.
QStaticText laidOut(const QString& text, const QFont& font, double width = -1) {
  static std::once_flag cleanUp;  // Fonts must not outlive the application.
  std::call_once(cleanUp, [] { qAddPostRoutine([] { textCache().clear(); }); });
  if (textCache().size() > 8192) textCache().clear();  // Several screens full of cells.
  QStaticText& entry = textCache()[{text, font, static_cast<int>(width)}];
  if (entry.text().isEmpty()) {
    entry.setTextFormat(Qt::PlainText);
    entry.setTextWidth(std::floor(width));
    entry.setText(QString(text).replace('\n', QChar::LineSeparator));
    entry.prepare({}, font);
  }
  return entry;
}

void drawText(QPainter& painter, QPointF topLeft, const QStaticText& text, const QFont& font,
              const QColor& colour) {
  if (painter.font() != font) painter.setFont(font);
  painter.setPen(colour);
  painter.drawStaticText(QPointF(topLeft.x(), std::round(topLeft.y())), text);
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
  return laidOut(text, font).size().width();
}

double wrappedHeight(const QFont& font, const QString& text, double width) {
  return laidOut(text, font, width).size().height();
}

void drawLine(QPainter& painter, const QRectF& box, const QString& text, const QFont& font,
              const QColor& colour, Qt::Alignment alignment) {
  if (text.isEmpty()) return;
  QStaticText line = laidOut(text, font);
  if (line.size().width() > box.width() + 1)
    line = laidOut(QFontMetricsF(font).elidedText(text, Qt::ElideRight, box.width() + 1), font);
  const QSizeF spare = box.size() - line.size();
  const double across = alignment == Qt::AlignRight ? 1 : alignment == Qt::AlignHCenter ? 0.5 : 0;
  drawText(painter, box.topLeft() + QPointF(spare.width() * across, spare.height() / 2), line, font,
           colour);
}

double drawWrapped(QPainter& painter, const QRectF& box, const QString& text, const QFont& font,
                   const QColor& colour) {
  const QStaticText lines = laidOut(text, font, box.width());
  drawText(painter, box.topLeft(), lines, font, colour);
  return lines.size().height();
}

QRectF drawHeading(QPainter& painter, const QRectF& bounds, const QString& text) {
  drawLine(painter, topLine(bounds), text, textFont(14, QFont::DemiBold), theme().text);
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

void drawRule(QPainter& painter, QPointF from, QPointF to, const QPen& pen) {
  painter.setPen(pen);
  painter.drawLine(from, to);
}

void drawTitle(QPainter& painter, const QRectF& box, const QString& title, const QString& detail) {
  const QFont bold = textFont(13, QFont::DemiBold);
  drawLine(painter, box, title, bold, theme().text);
  const QRectF rest = box.adjusted(textWidth(bold, title) + 8, 0, 0, 0);
  if (rest.width() > 20) drawLine(painter, rest, detail, textFont(12), theme().muted);
}

double largestFinite(std::span<const Value> values) {
  double largest = 0;
  for (const Value value : values) {
    if (std::isfinite(sizeOf(value))) largest = std::max(largest, sizeOf(value));
  }
  return largest;
}

QString headsText(Index first, Index count) {
  return count == 1 ? tr("head %1").arg(first)
                    : tr("heads %1–%2").arg(first).arg(first + count - 1);
}

CellWriter::CellWriter(QSizeF cell, std::span<const Value> values, const QString& suffix) {
  constexpr int smallest = 9;  // Pixels of type that can still be read.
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
  const QStaticText text = laidOut(texts_[index], font_);
  drawText(painter, cell.center() - QPointF(text.size().width(), text.size().height()) / 2, text,
           font_, colour);
}

}  // namespace matlens
