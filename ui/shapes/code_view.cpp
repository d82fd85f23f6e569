#include "ui/shapes/code_view.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QRegularExpression>
#include <QScrollBar>
#include <QSyntaxHighlighter>

#include "engine/code/code.h"
#include "engine/plan/dialect.h"
#include "engine/platform/atomic_file.h"
#include "ui/base/strings.h"
#include "ui/base/theme.h"
#include "ui/document/document.h"
#include "ui/widgets/choice_bar.h"
#include "ui/widgets/widgets.h"

namespace matlens {
namespace {

/// Comments, strings and keywords of Python and C++, in colours that read in both themes.
class Highlighter : public QSyntaxHighlighter {
 public:
  using QSyntaxHighlighter::QSyntaxHighlighter;

 protected:
  void highlightBlock(const QString& text) override {
    static const QRegularExpression tokens(
        R"((# .*|//.*)|("[^"]*")|(#include|\b(?:import|as|def|return|if|for|using|const|void|int)\b))");
    constexpr std::array<QRgb, 3> colours{0x767f90, 0x2b9160, 0x3b7de0};
    for (const QRegularExpressionMatch& match : tokens.globalMatch(text)) {
      setFormat(static_cast<int>(match.capturedStart()), static_cast<int>(match.capturedLength()),
                QColor(colours[match.lastCapturedIndex() - 1]));
    }
  }
};

}  // namespace

CodeView::CodeView(Document& document)
    : TabView(document),
      targets_(
          new ChoiceBar("codeFor", tr("Code for"),
                        {"NumPy", "PyTorch", "einsum", "TensorFlow", "Paddle", "Eigen", "cuBLAS"})),
      note_(makeLabel({}, "caption")),
      code_(new QPlainTextEdit) {
  note_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  auto* copy = new QPushButton(tr("Copy"));
  copy->setObjectName("copyCode");
  auto* saveAs = new QPushButton(tr("Save…"));
  code_->setObjectName("generatedCode");
  code_->setAccessibleName(tr("Code"));
  code_->setPlaceholderText(tr("The code appears here once the shapes multiply."));
  code_->setReadOnly(true);
  code_->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
  code_->setLineWrapMode(QPlainTextEdit::NoWrap);
  code_->setFont(codeFont(13));
  new Highlighter(code_->document());

  auto* bar = makeLayout<QHBoxLayout>(nullptr, {}, 10);
  bar->addWidget(targets_);
  bar->addWidget(note_, 1);
  bar->addWidget(copy);
  bar->addWidget(saveAs);
  auto* layout = makeLayout<QVBoxLayout>(this, {20, 8, 16, 10}, 8);
  layout->addLayout(bar);
  layout->addWidget(code_, 1);

  connect(targets_, &ChoiceBar::chosen, this, &CodeView::invalidate);
  connect(&document, &Document::problemChanged, this, &CodeView::invalidate);
  connect(saveAs, &QPushButton::clicked, this, &CodeView::save);
  connect(copy, &QPushButton::clicked, this, [this] {
    QApplication::clipboard()->setText(code_->toPlainText());
    note_->setText(tr("Copied."));
  });
  connect(code_, &QPlainTextEdit::textChanged, this, [this, copy, saveAs] {
    for (QPushButton* button : {copy, saveAs}) button->setEnabled(!code_->document()->isEmpty());
  });
}

bool CodeView::demonstrate(const QString& topic) {
  if (topic.isEmpty()) return true;
  const auto target = parseCodeTarget(topic.toStdString());
  if (target) targets_->choose(static_cast<int>(*target));
  return target.has_value();
}

void CodeView::rebuild() {
  setEnabled(!document().inputError());
  note_->clear();
  const SharedSnapshot& snapshot = document().snapshot();
  if (!snapshot || snapshot->plan() == nullptr) return code_->clear();
  // A framework's rules bring its code with them, until the user chooses another.
  if (const Dialect dialect = snapshot->problem.dialect;
      std::exchange(dialect_, dialect) != dialect) {
    const std::string_view name = nameOf(dialect);
    if (const auto target = parseCodeTarget(name.substr(0, name.find('-'))))
      targets_->choose(static_cast<int>(*target));
  }
  const int scrolled = code_->verticalScrollBar()->value();
  code_->setPlainText(qt(generateCode(snapshot->problem, *snapshot->plan(),
                                      static_cast<CodeTarget>(targets_->current()))));
  code_->verticalScrollBar()->setValue(scrolled);
}

void CodeView::save() {
  const bool python = isPython(static_cast<CodeTarget>(targets_->current()));
  const QString path =
      QFileDialog::getSaveFileName(this, tr("Save the code"), python ? "matmul.py" : "matmul.cpp");
  if (path.isEmpty()) return;
  const Result<void> saved = writeFile(path.toStdString(), code_->toPlainText().toStdString());
  saved ? note_->setText(tr("Saved.")) : emit document().noticed(qt(saved.error().message));
}

}  // namespace matlens
