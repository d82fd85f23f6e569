#include "ui/shapes/code_view.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>
#include <QScrollBar>

#include "engine/code/code.h"
#include "engine/plan/dialect.h"
#include "engine/platform/atomic_file.h"

namespace matlens {
namespace {

/// Of Python and C++ alike.
constexpr const char* tokens =
    R"((# .*|//.*)|("[^"]*")|(#include|\b(?:import|as|def|return|if|for|using|const|void|int)\b))";

}  // namespace

CodeView::CodeView(Document& document)
    : TabView(document), code_(makeCodePane("generatedCode", tr("Code"), tokens)) {
  code_->setPlaceholderText(tr("The code appears here once the shapes multiply."));
  QPushButton* copy = makeButton("copyCode", tr("Copy"), [this] {
    QApplication::clipboard()->setText(code_->toPlainText());
    note_->setText(tr("Copied."));
  });
  QPushButton* saveAs = makeButton({}, tr("Save…"), [this] { save(); });
  QLayout* bar = makeRow(nullptr, {}, 10, {targets_, {note_, 1}, copy, saveAs});
  makeColumn(this, {20, 8, 16, 10}, 8, {bar, {code_, 1}});

  connect(targets_, &ChoiceBar::chosen, this, &CodeView::invalidate);
  connect(&document, &Document::problemChanged, this, &CodeView::invalidate);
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
  if (document().plan() == nullptr) return code_->clear();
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
