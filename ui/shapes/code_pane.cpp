#include "ui/shapes/code_pane.h"

#include <QRegularExpression>
#include <QSyntaxHighlighter>

#include "ui/base/theme.h"
#include "ui/widgets/widgets.h"

namespace matlens {
namespace {

struct Highlighter : QSyntaxHighlighter {
  using QSyntaxHighlighter::QSyntaxHighlighter;

  void highlightBlock(const QString& text) override {
    constexpr std::array<QRgb, 3> colours{0x767f90, 0x2b9160, 0x3b7de0};  // Legible in both themes.
    for (const QRegularExpressionMatch& match : tokens.globalMatch(text)) {
      setFormat(static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength()),
                QColor(colours[match.lastCapturedIndex() - 1]));
    }
  }

  QRegularExpression tokens;
};

}  // namespace

QPlainTextEdit* makeCodePane(const QString& name, const QString& purpose, const QString& tokens) {
  QPlainTextEdit* pane = named(name, new QPlainTextEdit, purpose);
  pane->setReadOnly(true);
  pane->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
  pane->setLineWrapMode(QPlainTextEdit::NoWrap);
  pane->setFont(codeFont(13));
  (new Highlighter(pane->document()))->tokens.setPattern(tokens);
  return pane;
}

}  // namespace matlens
