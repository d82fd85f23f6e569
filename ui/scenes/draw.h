#pragma once

#include <QPainter>
#include <span>

#include "engine/core/dtype.h"
#include "ui/base/strings.h"
#include "ui/base/theme.h"

// Drawing that every scene shares.
namespace matlens {

inline constexpr double headingHeight = 26;

double textWidth(const QFont& font, const QString& text);
double wrappedHeight(const QFont& font, const QString& text, double width);

/// One line, centred vertically and cut short with an ellipsis if need be.
void drawLine(QPainter& painter, const QRectF& box, const QString& text, const QFont& font,
              const QColor& colour, Qt::Alignment alignment = Qt::AlignLeft);
/// Returns the height that it took.
double drawWrapped(QPainter& painter, const QRectF& box, const QString& text, const QFont& font,
                   const QColor& colour);
/// Returns what is left of `bounds` below the heading.
QRectF drawHeading(QPainter& painter, const QRectF& bounds, const QString& text);
void drawRounded(QPainter& painter, const QRectF& box, const QColor& fill,
                 const QPen& outline = Qt::NoPen);
void drawOutline(QPainter& painter, const QRectF& box, const QPen& pen);
void drawRule(QPainter& painter, QPointF from, QPointF to, const QPen& pen);

/// Bold text and then muted text, on one line.
void drawTitle(QPainter& painter, const QRectF& box, const QString& title, const QString& detail);
/// The first line of `bounds`, which a title takes.
inline QRectF topLine(const QRectF& bounds) {
  return {bounds.left(), bounds.top(), bounds.width(), 20};
}

/// The size of the largest finite value, or 0.
double largestFinite(std::span<const Value> values);
/// "head 2" or "heads 4–7"
QString headsText(Index first, Index count);

/// Writes numbers into equal cells, in the largest font and with the most digits that all fit.
class CellWriter {
 public:
  CellWriter(QSizeF cell, std::span<const Value> values, const QString& suffix = {});

  bool fits() const { return !texts_.isEmpty(); }
  void draw(QPainter& painter, const QRectF& cell, Index index, const QColor& colour) const;

 private:
  QFont font_;
  QStringList texts_;
};

}  // namespace matlens
