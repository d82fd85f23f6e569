#pragma once

#include <QColor>
#include <QWidget>

#include "engine/verify/verdict.h"

namespace matlens {

enum class ThemeChoice { System, Light, Dark };

struct Theme {
  bool dark;
  QColor page, panel, chip, line;
  QColor text, muted;
  QColor accent, accentTint, button;
  QColor summed;  ///< Behind the axes that are summed.
  QColor good, warning, bad;

  /// Safe for colour-blind readers. `strength` runs from the page's colour to the full one.
  QColor head(Index head, double strength) const;
  QColor tint(const QColor& colour) const;
  QColor grade(Grade grade) const;
  /// Blues up to what rounding allows, and reds beyond.
  QColor error(ErrorLevel level) const;
  /// A diverging scale over [-1, 1]. Anything not finite stands out.
  QColor signedValue(double value) const;
};

const Theme& theme();

/// Makes a theme current, and styles a window with it.
void applyTheme(ThemeChoice choice, QWidget& window);

QColor blend(const QColor& from, const QColor& to, double amount);
QFont textFont(int pixels, QFont::Weight weight = QFont::Normal);
QFont codeFont(int pixels, QFont::Weight weight = QFont::Normal);

}  // namespace matlens
