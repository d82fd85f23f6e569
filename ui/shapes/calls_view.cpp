#include "ui/shapes/calls_view.h"

#include <QApplication>
#include <QClipboard>
#include <QComboBox>
#include <QPlainTextEdit>
#include <QPushButton>
#include <QSyntaxHighlighter>

#include "engine/backends/cublas/listing.h"
#include "ui/base/strings.h"
#include "ui/base/theme.h"
#include "ui/document/document.h"
#include "ui/widgets/run_form.h"
#include "ui/widgets/widgets.h"

namespace matlens {
namespace {

/// Sets comments back, in a grey that reads in both themes.
class CommentHighlighter : public QSyntaxHighlighter {
 public:
  using QSyntaxHighlighter::QSyntaxHighlighter;

 protected:
  void highlightBlock(const QString& text) override {
    const auto start = static_cast<int>(text.indexOf("//"));
    if (start >= 0) setFormat(start, static_cast<int>(text.size()), QColor(0x767f90));
  }
};

}  // namespace

CallsView::CallsView(Document& document, const RunForm& runForm)
    : TabView(document),
      runForm_(runForm),
      strategies_(new QComboBox),
      note_(makeLabel({}, "caption")),
      code_(new QPlainTextEdit) {
  strategies_->setObjectName("strategies");
  strategies_->setAccessibleName(tr("Strategy"));
  strategies_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  note_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  note_->setWordWrap(true);
  auto* copy = new QPushButton(tr("Copy"));
  copy->setObjectName("copyCalls");
  code_->setObjectName("calls");
  code_->setAccessibleName(tr("cuBLAS calls"));
  code_->setReadOnly(true);
  code_->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
  code_->setLineWrapMode(QPlainTextEdit::NoWrap);
  code_->setFont(codeFont(13));
  new CommentHighlighter(code_->document());

  auto* bar = makeLayout<QHBoxLayout>(nullptr, {}, 10);
  bar->addWidget(strategies_);
  bar->addWidget(note_, 1);
  bar->addWidget(copy);
  auto* layout = makeLayout<QVBoxLayout>(this, {20, 8, 16, 10}, 8);
  layout->addLayout(bar);
  layout->addWidget(code_, 1);

  connect(strategies_, &QComboBox::activated, this, &CallsView::showStrategy);
  connect(copy, &QPushButton::clicked, this,
          [this] { QApplication::clipboard()->setText(code_->toPlainText()); });
  connect(&document, &Document::problemChanged, this, &CallsView::invalidate);
  connect(&runForm, &RunForm::gpuMathChanged, this, &CallsView::invalidate);
}

void CallsView::rebuild() {
  setEnabled(!document().inputError());
  const SharedSnapshot& snapshot = document().snapshot();
  const Plan* plan = snapshot ? snapshot->plan() : nullptr;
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
