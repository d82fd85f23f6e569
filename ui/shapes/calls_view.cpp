#include "ui/shapes/calls_view.h"

#include <QApplication>
#include <QClipboard>

#include "engine/backends/cublas/listing.h"
#include "ui/widgets/run_form.h"

namespace matlens {

CallsView::CallsView(Document& document, const RunForm& runForm)
    : TabView(document), runForm_(runForm) {
  strategies_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  note_->setWordWrap(true);
  QPushButton* copy = makeButton("copyCalls", tr("Copy"), [this] {
    QApplication::clipboard()->setText(code_->toPlainText());
  });
  QLayout* bar = makeRow(nullptr, {}, 10, {strategies_, {note_, 1}, copy});
  makeColumn(this, {20, 8, 16, 10}, 8, {bar, {code_, 1}});

  connect(strategies_, &QComboBox::activated, this, &CallsView::showStrategy);
  connect(&document, &Document::problemChanged, this, &CallsView::invalidate);
  connect(&runForm, &RunForm::gpuMathChanged, this, &CallsView::invalidate);
}

void CallsView::rebuild() {
  setEnabled(!document().inputError());
  const SharedSnapshot& snapshot = document().snapshot();
  const Plan* plan = document().plan();
  plan_ = plan != nullptr ? cublas::planCalls(operationOf(inWorkingType(snapshot->problem)), *plan,
                                              runForm_.options().gpu.math)
                          : cublas::CallPlan();
  strategies_->clear();
  for (const cublas::Strategy& strategy : plan_.strategies)
    strategies_->addItem(qt(strategy.title));
  strategies_->setVisible(strategies_->count() > 1);
  note_->setText(
      plan == nullptr ? tr("The calls appear here once the shapes multiply.")
      : strategies_->count() > 1
          ? tr("A run on a GPU times each of these, also through cuBLASLt, and keeps the fastest.")
          : tr("A run on a GPU makes these calls, or the same through cuBLASLt if that is "
               "faster."));
  plan != nullptr ? showStrategy(0) : code_->clear();
}

void CallsView::showStrategy(int strategy) {
  code_->setPlainText(qt(cublas::listCalls(plan_, strategy)));
}

}  // namespace matlens
