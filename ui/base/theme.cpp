#include "ui/base/theme.h"

#include <QApplication>
#include <QFile>
#include <QFontDatabase>
#include <cmath>

namespace matlens {
namespace {

const Theme light{false,    0xffffff, 0xf6f7f9, 0xeceef2, 0xd9dde4, 0x1c2230, 0x5f6879,
                  0x2456d6, 0xe3eafc, 0x2456d6, 0xfcefd2, 0x13733a, 0x8f5b00, 0xc22a2a};
const Theme dark{true,     0x16191f, 0x1d2129, 0x2a303b, 0x39414f, 0xe7eaf0, 0x9ca6b7,
                 0x86a9ff, 0x243356, 0x3565dc, 0x4a3d1e, 0x63d391, 0xf0b954, 0xff8078};

/// The Okabe–Ito colours, ordered so that neighbours differ most.
constexpr std::array<QRgb, 7> headColours{0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7,
                                          0x56b4e9, 0xd55e00, 0xc9bd1f};

const Theme* current = &light;

QString styleSheet(const Theme& t) {
  QFile file(":/style.qss");
  file.open(QFile::ReadOnly);
  QString sheet = file.readAll();
  // Longer names come before the names that they start with.
  const std::initializer_list<std::pair<const char*, QColor>> colours{{"$page", t.page},
                                                                      {"$panel", t.panel},
                                                                      {"$chip", t.chip},
                                                                      {"$line", t.line},
                                                                      {"$text", t.text},
                                                                      {"$muted", t.muted},
                                                                      {"$accentTint", t.accentTint},
                                                                      {"$accent", t.accent},
                                                                      {"$onAccent", t.page},
                                                                      {"$button", t.button},
                                                                      {"$badTint", t.tint(t.bad)},
                                                                      {"$bad", t.bad}};
  for (const auto& [name, colour] : colours) sheet.replace(name, colour.name());
  return sheet;
}

}  // namespace

QColor blend(const QColor& from, const QColor& to, double amount) {
  const auto mix = [&](int a, int b) {
    return static_cast<int>(std::lround(a + (b - a) * amount));
  };
  return {mix(from.red(), to.red()), mix(from.green(), to.green()), mix(from.blue(), to.blue())};
}

QColor Theme::head(Index head, double strength) const {
  return blend(page, headColours[head % std::ssize(headColours)],
               std::min(strength + (dark ? 0.08 : 0), 1.0));
}

QColor Theme::tint(const QColor& colour) const { return blend(page, colour, dark ? 0.18 : 0.11); }

QColor Theme::grade(Grade grade) const {
  return grade == Grade::Pass ? good : grade == Grade::Imprecise ? warning : bad;
}

QColor Theme::error(ErrorLevel level) const {
  if (level > limitLevel)
    return blend(0xf2552c, dark ? 0xff2d55 : 0xa3001b, (level - limitLevel) / 63.0);
  const double share = static_cast<double>(level) / limitLevel;
  return blend(chip, dark ? 0x6aa5dd : 0x4a86c2,
               level == 0 ? 0 : 0.08 + 0.92 * share * share * share);
}

QColor Theme::signedValue(double value) const {
  if (!std::isfinite(value)) return 0xe100c8;
  return blend(chip, value < 0 ? 0x7a68c9 : 0xd98a1f, std::min(std::abs(value), 1.0));
}

const Theme& theme() { return *current; }

void applyTheme(ThemeChoice choice, QWidget& window) {
  const bool systemIsDark = QApplication::palette().window().color().lightness() < 128;
  const bool isDark = choice == ThemeChoice::System ? systemIsDark : choice == ThemeChoice::Dark;
  current = isDark ? &dark : &light;
  window.setStyleSheet(styleSheet(theme()));
}

QFont textFont(int pixels, QFont::Weight weight) {
  QFont font = QApplication::font();
  font.setPixelSize(pixels);
  font.setWeight(weight);
  return font;
}

QFont codeFont(int pixels, QFont::Weight weight) {
  QFont font = QFontDatabase::systemFont(QFontDatabase::FixedFont);
  font.setPixelSize(pixels);
  font.setWeight(weight);
  return font;
}

}  // namespace matlens
