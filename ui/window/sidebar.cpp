#include "ui/window/sidebar.h"

#include "ui/document/document.h"
#include "ui/document/examples.h"
#include "ui/widgets/run_form.h"
#include "ui/window/problem_form.h"

namespace matlens {

Sidebar::Sidebar(Document& document, std::span<const Backend> backends, const RunOptions& options)
    : document_(document),
      problem_(new ProblemForm(document)),
      run_(new RunForm(backends, options)),
      runButton_(
          makeButton("run", tr("Run and verify    Ctrl+Enter"), [this] { emit runRequested(); })) {
  setObjectName("sidebar");
  setFixedWidth(276);
  more_->setCheckable(true);
  examples_->setSizeAdjustPolicy(QAbstractScrollArea::AdjustToContents);
  examples_->setMinimumHeight(130);
  examples_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  for (const Example& example : examples()) examples_->addItem(example.name);

  auto* content = new QWidget;
  QLayout* top = makeColumn(
      nullptr, {}, 0, {makeLabel(tr("Problem"), "heading"), problem_, 12, runButton_, 6, more_});
  QLabel* heading = makeLabel(tr("Examples"), "heading");
  makeColumn(content, {16, 12, 16, 8}, 0,
             {top, problem_->extras(), run_, 12, heading, 6, {examples_, 1}});
  QScrollArea* scroll = makeVerticalScroll(content);
  scroll->setFocusPolicy(Qt::NoFocus);
  makeColumn(this, {}, 0, {scroll});

  const auto chooseExample = [this](const QListWidgetItem* item) {
    const Example& example = examples()[examples_->row(item)];
    document_.edit(example.text, example.name);
  };
  connect(examples_, &QListWidget::itemSelectionChanged, this, [this, chooseExample] {
    for (const QListWidgetItem* item : examples_->selectedItems()) chooseExample(item);
  });
  connect(examples_, &QListWidget::itemActivated, this, chooseExample);
  connect(more_, &QPushButton::toggled, this, &Sidebar::refresh);
  connect(problem_, &ProblemForm::runRequested, this, &Sidebar::runRequested);
  connect(&document, &Document::problemChanged, this, &Sidebar::refresh);
  refresh();
}

void Sidebar::refresh() {
  if (problem_->hasErrorInExtras()) more_->setChecked(true);
  const bool open = more_->isChecked();
  problem_->extras()->setVisible(open);
  run_->setVisible(open);
  // Folded fields must not change the result unseen.
  const QString inUse =
      fontMetrics().elidedText(problem_->extrasInUse().join(", "), Qt::ElideRight, 170);
  more_->setText(open              ? tr("▾  Fewer options")
                 : inUse.isEmpty() ? tr("▸  Alpha, seed, threads, back ends")
                                   : tr("▸  More: %1").arg(inUse));
  runButton_->setEnabled(document_.canRun());

  const QSignalBlocker blocker(examples_);
  const auto example = std::ranges::find(examples(), document_.text(), &Example::text);
  example == examples().end()
      ? examples_->clearSelection()
      : examples_->setCurrentRow(static_cast<int>(example - examples().begin()));
}

}  // namespace matlens
