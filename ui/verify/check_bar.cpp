#include "ui/verify/check_bar.h"

#include "ui/document/document.h"
#include "ui/widgets/tensor_chooser.h"

namespace matlens {

CheckBar::CheckBar(Document& document) : document_(document) {
  output_->setPlaceholderText(tr("A file with your kernel's output, or its printed values"));
  output_->setMaxLength(1 << 24);  // Qt would cut printed values off at 32,767 characters.
  output_->setAcceptDrops(false);  // The window takes dropped files.
  addTensorChooser(*output_, tr("Choose the output to check"), tr("Choose the output to check"),
                   [this](const QString& operand) { setOutput(operand); });
  arithmetic_->addItems({tr("Full precision"), tr("TF32 inputs"), tr("float16 inputs"),
                         tr("bfloat16 inputs"), tr("float16 sums"), tr("bfloat16 sums")});

  auto* layout = makeLayout<QHBoxLayout>(this, {20, 8, 20, 0}, 8);
  const auto add = [&](const QString& caption, QWidget* editor, int stretch) {
    QLabel* label = makeLabel(caption, "caption");
    label->setBuddy(editor);
    editor->setAccessibleName(caption);
    layout->addWidget(label);
    layout->addWidget(editor, stretch);
  };
  add(tr("Check an output"), output_, 1);
  add(tr("meant to use"), arithmetic_, 0);

  connect(output_, &QLineEdit::editingFinished, this, [this] { setOutput(output_->text()); });
  connect(arithmetic_, &QComboBox::activated, this, [this](int choice) {
    ProblemText text = document_.text();
    text.arithmetic = choice == 0 ? "" : intendedNames[choice];
    document_.edit(text, tr("Declare the arithmetic"));
  });
  connect(&document, &Document::problemChanged, this, &CheckBar::refresh);
  refresh();
}

void CheckBar::setOutput(const QString& operand) {
  ProblemText text = document_.text();
  text.check = operand.toStdString();
  document_.edit(text, tr("Choose the output to check"));
}

void CheckBar::refresh() {
  if (const QString check = qt(document_.text().check); check != output_->text())
    output_->setText(check);
  setStyleProperty(*output_, "invalid",
                   document_.inputError() && document_.inputError()->field == "check");
  if (document_.snapshot())
    arithmetic_->setCurrentIndex(static_cast<int>(document_.snapshot()->problem.intended));
}

}  // namespace matlens
