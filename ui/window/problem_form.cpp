#include "ui/window/problem_form.h"

#include <QApplication>
#include <QClipboard>
#include <QKeyEvent>
#include <QMimeData>

#include "ui/document/document.h"
#include "ui/widgets/tensor_chooser.h"
#include "ui/window/intake.h"
#include "ui/window/size_sliders.h"

namespace matlens {
namespace {

/// The entry of a list that some text means: "FP16" on the command line is "f16" here.
QString choiceFor(std::string_view name, const std::string& text) {
  if (name == "dtype")
    return parseDType(text).map([](DType type) { return qt(traits(type).name); }).value_or("");
  return qt(text).trimmed().toLower();
}

}  // namespace

ProblemForm::ProblemForm(Document& document) : document_(document), extras_(new QWidget) {
  auto* grid = makeLayout<QGridLayout>(this, {}, 0);
  addOperand(*grid, 0, "A", &ProblemText::transposeA, &ProblemText::adjointA);
  addOperand(*grid, 1, "B", &ProblemText::transposeB, &ProblemText::adjointB);
  addField(*grid, 2, 0, 1, "heads", tr("&Heads"), makeLine("1"));
  addField(*grid, 2, 1, 1, "kv-heads", tr("&Key/value heads"), makeLine(tr("as many")));
  std::vector<Choice> types{{"", tr("automatic")}};
  for (const DType type : allDTypes)
    types.push_back({traits(type).name, qt(traits(type).longName)});
  addField(*grid, 3, 0, 1, "dtype", tr("&Type"), makeChoice(types));
  addField(*grid, 3, 1, 1, "fill", tr("&Data"),
           makeChoice({{"", tr("normal")},
                       {"uniform", tr("uniform")},
                       {"integers", tr("integers")},
                       {"ones", tr("ones")},
                       {"arange", tr("0, 1, 2, …")},
                       {"identity", tr("identity")},
                       {"special", tr("NaN and ∞")}}));

  std::vector<Choice> dialects;
  for (const std::string_view name : dialectNames)
    dialects.push_back({name == "numpy" ? "" : name, qt(name)});
  QComboBox* dialect = makeChoice(dialects);
  addField(*grid, 4, 0, 2, "dialect", tr("Dia&lect"), dialect);
  grid->addWidget(new SizeSliders(document, *dialect), grid->rowCount(), 0, 1, 2);

  auto* more = makeLayout<QGridLayout>(extras_, {}, 0);
  addField(*more, 0, 0, 1, "alpha", tr("Alpha"), makeLine("1"));
  addField(*more, 0, 1, 1, "beta", tr("Beta"), makeLine("1"));
  addField(*more, 1, 0, 2, "addend", tr("C, added to the product"), makeOperand(tr("none")));
  addField(*more, 2, 0, 1, "split", tr("Cut B by"),
           makeChoice({{"", tr("inferred")}, {"rows", tr("rows")}, {"columns", tr("columns")}}));
  addField(*more, 2, 1, 1, "seed", tr("Seed"), makeLine("0"));
  addField(*more, 3, 0, 2, "dim", tr("Sizes of named axes"), makeLine("B=8, T=128"));

  connect(&document, &Document::problemChanged, this, &ProblemForm::refresh);
  refresh();
}

QLineEdit* ProblemForm::makeLine(const QString& placeholder) {
  auto* line = new QLineEdit;
  line->setPlaceholderText(placeholder);
  line->setAcceptDrops(false);
  line->installEventFilter(this);
  connect(line, &QLineEdit::textEdited, this,
          [this, line](const QString& text) { set(*line, text, true); });
  connect(line, &QLineEdit::returnPressed, this, &ProblemForm::runRequested);
  return line;
}

QComboBox* ProblemForm::makeChoice(const std::vector<Choice>& choices) {
  auto* box = new QComboBox;
  for (const auto& [value, label] : choices) box->addItem(label, qt(value));
  connect(box, &QComboBox::activated, this,
          [this, box] { set(*box, box->currentData().toString(), false); });
  return box;
}

QLineEdit* ProblemForm::makeOperand(const QString& placeholder) {
  QLineEdit* line = makeLine(placeholder);
  line->setAcceptDrops(true);
  addTensorChooser(*line, tr("Choose a file, or drop one here"), tr("Choose an operand"),
                   [this, line](const QString& operand) { set(*line, operand, false); });
  return line;
}

/// Each row of fields takes three rows of the grid: label, editor and complaint.
void ProblemForm::addField(QGridLayout& grid, int row, int column, int span, std::string_view name,
                           const QString& label, QWidget* editor, QLayout* around) {
  const auto& field = *std::ranges::find(textFields, name, &Field<std::string>::name);
  shrinkable(named(qt(name), editor, QString(label).remove('&')))->setToolTip(qt(field.help));
  addLabelled(grid, 3 * row, column, span, label, editor, around);
  if (column == 0) {
    QLabel* complaint = makeLabel({}, "error");
    complaint->setWordWrap(true);
    complaint->setContentsMargins(0, 3, 0, 0);
    grid.addWidget(complaint, 3 * row + 2, 0, 1, 2);
  }
  entries_.emplace(name,
                   Entry{field.member, editor,
                         qobject_cast<QLabel*>(grid.itemAtPosition(3 * row + 2, 0)->widget())});
}

void ProblemForm::addOperand(QGridLayout& grid, int row, const QString& letter,
                             bool ProblemText::* transpose, bool ProblemText::* adjoint) {
  QLineEdit* line = makeOperand("8, 128, 768");
  auto* around = makeRow(nullptr, {}, 4, {{line, 1}});
  const auto addFlag = [&](QToolButton* button, bool ProblemText::* flag,
                           bool ProblemText::* excluded) {
    button->setCheckable(true);
    button->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Preferred);
    connect(button, &QToolButton::clicked, this, [=, this](bool checked) {
      ProblemText text = document_.text();
      text.*flag = checked;
      text.*excluded = false;
      document_.edit(text, button->accessibleName());
    });
    around->addWidget(button);
    flags_.emplace_back(flag, button);
  };
  addFlag(makeToolButton("transpose" + letter, "T", tr("Transpose %1").arg(letter)), transpose,
          adjoint);
  addFlag(makeToolButton("adjoint" + letter, "H", tr("Transpose and conjugate %1").arg(letter)),
          adjoint, transpose);
  addField(grid, row, 0, 2, letter.toLower().toStdString(),
           tr("&%1: shape, file or values").arg(letter), line, around);
}

void ProblemForm::set(const QWidget& editor, const QString& value, bool typed) {
  ProblemText text = document_.text();
  text.*entries_.at(editor.objectName().toStdString()).member = value.toStdString();
  document_.edit(text, tr("Edit %1").arg(editor.accessibleName().section(':', 0, 0)),
                 typed ? editor.objectName() : QString());
}

void ProblemForm::refresh() {
  const ProblemText& text = document_.text();
  const std::optional<Error>& error = document_.inputError();
  const Entry* faulty = faultyEntry();
  for (const auto& [name, entry] : entries_) {
    const std::string& value = text.*entry.member;
    if (auto* box = qobject_cast<QComboBox*>(entry.editor)) {
      box->setCurrentIndex(std::max(box->findData(choiceFor(name, value)), 0));
    } else if (auto* line = qobject_cast<QLineEdit*>(entry.editor); line->text() != qt(value)) {
      line->setText(qt(value));
    }
    setStyleProperty(*entry.editor, "invalid", &entry == faulty);
    entry.editor->setAccessibleDescription(&entry == faulty ? qt(error->message) : QString());
    entry.complaint->setVisible(faulty != nullptr && faulty->complaint == entry.complaint);
  }
  if (faulty != nullptr) faulty->complaint->setText(qt(error->message));
  for (const auto& [flag, button] : flags_) button->setChecked(text.*flag);
}

QStringList ProblemForm::extrasInUse() const {
  QStringList names;
  for (const auto& [name, entry] : entries_) {
    if (extras_->isAncestorOf(entry.editor) && !(document_.text().*entry.member).empty())
      names << qt(name);
  }
  return names;
}

const ProblemForm::Entry* ProblemForm::faultyEntry() const {
  const std::optional<Error>& error = document_.inputError();
  if (!error) return nullptr;
  // The fields of a checked output are edited on another tab.
  const auto entry = entries_.find(error->field);
  return entry == entries_.end() ? nullptr : &entry->second;
}

bool ProblemForm::hasErrorInExtras() const {
  const Entry* faulty = faultyEntry();
  return faulty != nullptr && extras_->isAncestorOf(faulty->editor);
}

void ProblemForm::focusFirstField() {
  auto* line = qobject_cast<QLineEdit*>(entries_.at("a").editor);
  line->setFocus();
  line->selectAll();
}

bool ProblemForm::eventFilter(QObject* watched, QEvent* event) {
  if (event->type() == QEvent::ShortcutOverride) {
    // The document has one history; a field's own would fight it.
    const auto* key = static_cast<QKeyEvent*>(event);
    return key->matches(QKeySequence::Undo) || key->matches(QKeySequence::Redo);
  }
  if (event->type() == QEvent::KeyPress &&
      static_cast<QKeyEvent*>(event)->matches(QKeySequence::Paste)) {
    const auto* line = qobject_cast<QWidget*>(watched);
    // Only the fields of operands take drops.
    return line->acceptDrops() &&
           takePaste(document_, entries_.at(line->objectName().toStdString()).member,
                     QApplication::clipboard()->text());
  }
  if (event->type() != QEvent::Drop) return false;
  const QList<QUrl> urls = static_cast<QDropEvent*>(event)->mimeData()->urls();
  if (!urls.isEmpty()) set(*qobject_cast<QWidget*>(watched), urls[0].toLocalFile(), false);
  return !urls.isEmpty();
}

}  // namespace matlens
