#include "ui/verify/sweep_view.h"

#include <QApplication>
#include <QClipboard>
#include <QFileDialog>

#include "engine/core/text.h"
#include "engine/platform/atomic_file.h"
#include "engine/platform/module.h"
#include "engine/sweep/sweep_output.h"
#include "ui/scenes/case_map_scene.h"
#include "ui/widgets/run_form.h"

namespace matlens {
namespace {

constexpr size_t mostGroupButtons = 4;  // As many as a sweep shrinks.

}  // namespace

/// What the sweep's thread has found and the window has not yet taken.
struct SweepView::Feed {
  std::mutex mutex;
  std::vector<Case> cases;
  std::vector<Outcome> outcomes;

  SweepObserver observer() {
    return {[this](const std::vector<Case>& planned) {
              const std::scoped_lock lock(mutex);
              cases = planned;
            },
            [this](const Outcome& outcome) {
              const std::scoped_lock lock(mutex);
              outcomes.push_back(outcome);
            }};
  }
};

SweepView::SweepView(Document& document, RunForm& runForm)
    : TabView(document),
      runForm_(runForm),
      remarks_(makeLabel(
          tr("Drop a shared library that defines\n\n    void matlens_gemm(int64_t m, int64_t n, "
             "int64_t k, const float* a, const float* b, float* out)\n\nor a Python file with\n\n  "
             "  def matmul(a, b)\n\nIt runs in a process of its own, on tile edges, empty axes, "
             "broadcasts, odd strides and more. Every element is verified, the fault is named, and "
             "the case that shows it is made small."))),
      start_(makeButton(
          "startSweep", {}, [this] { job_.isRunning() ? job_.cancel() : start(); }, "primary")),
      example_(makeButton("sweepExample", tr("Try a faulty example"),
                          [this] { demonstrate("faulty"); })),
      beside_(makeButton("runBeside", tr("Time it"), [this] { runBeside(); })),
      junit_(makeButton("saveJunit", tr("Save JUnit…"), [this] { saveJunit(); })) {
  shrinkable(named("sweepRemarks", remarks_))->setWordWrap(true);
  remarks_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  beside_->setToolTip(tr("Run your kernel beside the back ends, on the present problem"));
  QScrollArea* options = makeVerticalScroll(form_, 250);
  QScrollArea* cases = makeVerticalScroll(map_);
  for (QScrollArea* scroll : {options, cases}) scroll->setFocusPolicy(Qt::NoFocus);
  layOutDetails();
  QLayout* bar =
      makeRow(nullptr, {}, 8, {start_, {summary_, 1}, progress_, example_, beside_, junit_});
  QLayout* results =
      makeColumn(nullptr, {0, 6, 0, 0}, 5, {bar, remarks_, banner_, {cases, 1}, details_});
  makeRow(this, {20, 2, 16, 8}, 10, {options, {results, 1}});

  watch(job_);
  connect(form_, &SweepForm::submitted, this, &SweepView::start);
  connect(form_, &SweepForm::subjectChanged, this, &SweepView::showControls);
  connect(&job_, &BackgroundJob::finished, this, &SweepView::showEnd);
  connect(&job_, &BackgroundJob::progressed, this, [this](const QString& stage, double fraction) {
    takeNews();
    summary_->setText(report_.failed() > 0 ? tr("%1… %2 failed").arg(stage).arg(report_.failed())
                                           : stage + "…");
    progress_->setValue(static_cast<int>(fraction * 100));
  });
  details_->hide();
  showControls();
}

void SweepView::layOutDetails() {
  findings_->setReadOnly(true);
  findings_->setTabChangesFocus(true);
  findings_->setTextInteractionFlags(Qt::TextSelectableByMouse | Qt::TextSelectableByKeyboard);
  findings_->setFixedHeight(112);
  QPushButton* open = makeButton("openCase", tr("Open as the problem"), [this] { openOutcome(); });
  QPushButton* copy = makeButton("copyCase", tr("Copy the command"), [this] {
    QApplication::clipboard()->setText(qt(shown_.command));
  });
  QLayout* bar = makeRow(nullptr, {}, 8, {{title_, 1}, open, copy});
  makeColumn(details_, {}, 6, {groupBar_, bar, findings_});
}

void SweepView::showControls() {
  const bool running = job_.isRunning();
  start_->setText(running ? tr("Cancel") : tr("Start the sweep"));
  progress_->setVisible(running);
  example_->setVisible(!running && cases_.empty());
  beside_->setVisible(!running && form_->testsKernel());
  junit_->setVisible(!report_.subject.empty());
}

void SweepView::clear() {
  map_->setScene(nullptr);
  cases_.clear();
  report_ = {};
  qDeleteAll(groups_->buttons());
  for (QWidget* widget : std::initializer_list<QWidget*>{remarks_, banner_, details_})
    widget->hide();
}

void SweepView::start() {
  const Result<SweepRequest> request = form_->request(runForm_.options());
  if (!request) return banner_->showError(qt(request.error().message));
  job_.cancel();
  clear();
  kernel_ = request->kernel;
  feed_ = std::make_shared<Feed>();
  job_.start([request = *request, feed = feed_](
                 Progress& progress) { return runSweep(request, progress, feed->observer()); },
             [this](SweepReport report) { showReport(std::move(report)); });
  summary_->setText(tr("Starting…"));
  progress_->setValue(0);
  showControls();
}

void SweepView::takeNews() {
  const std::scoped_lock lock(feed_->mutex);
  if (!feed_->cases.empty()) {
    cases_ = std::exchange(feed_->cases, {});
    map_->emplace<CaseMapScene>(cases_, report_.outcomes, [this](size_t index) {
      groups_->setExclusive(false);
      for (QAbstractButton* button : groups_->buttons()) button->setChecked(false);
      groups_->setExclusive(true);
      showOutcome("%1", report_.outcomes[index]);
    });
  }
  std::ranges::move(std::exchange(feed_->outcomes, {}), std::back_inserter(report_.outcomes));
  map_->sceneChanged();
}

void SweepView::showReport(SweepReport report) {
  takeNews();
  report_ = std::move(report);
  summary_->setText(qt(summarize(report_)));
  QStringList remarks{tr("%1, in %2.").arg(qt(report_.subject), qt(formatSeconds(report_.seconds))),
                      qt(report_.pattern)};
  remarks << qt(report_.notes);
  remarks.removeAll("");
  remarks_->setText(remarks.join(' '));
  remarks_->show();
  for (int i = 0; i < std::min<Index>(std::ssize(report_.groups), mostGroupButtons); ++i) {
    const auto& [count, smallest] = report_.groups[i];
    QToolButton* button = makeToolButton(
        "sweepGroup", tr("%1 in %2").arg(qt(smallest.id()), qt(countOf(count, "case"))),
        tr("Show the smallest case of %1").arg(qt(smallest.id())));
    button->setCheckable(true);
    groups_->addButton(button);
    groupBar_->insertWidget(i, button);
    connect(button, &QToolButton::clicked, this, [this, i] {
      dynamic_cast<CaseMapScene&>(*map_->scene()).clearSelection();
      map_->sceneChanged();
      showOutcome(tr("Smallest: %1"), report_.groups[i].smallest);
    });
    if (i == 0) button->click();
  }
}

void SweepView::showEnd(const std::optional<Error>& error) {
  takeNews();
  showControls();
  if (!error) return;
  const bool cancelled = error->code == ErrorCode::Cancelled;
  summary_->setText(!cancelled       ? tr("The sweep could not be done.")
                    : cases_.empty() ? tr("Cancelled.")
                                     : tr("Cancelled. So far, %1").arg(qt(summarize(report_))));
  if (!cancelled) banner_->showError(qt(error->message));
}

void SweepView::showOutcome(const QString& title, const Outcome& outcome) {
  shown_ = outcome;
  title_->setText(title.arg(qt(outcome.sample.describe())));
  findings_->setPlainText(qt(describeOutcome(outcome) + outcome.command));
  details_->show();
}

void SweepView::openOutcome() {
  document().edit(shown_.text, tr("Open a case"));
  if (shown_.sample.gradients) return emit runForm_.runRequested("gradients");
  if (kernel_) runForm_.setKernel(kernel_->with(shown_.sample.layout));
  emit runForm_.runRequested("values");
}

void SweepView::runBeside() {
  const Result<SweepRequest> request = form_->request(runForm_.options());
  if (!request) return banner_->showError(qt(request.error().message));
  if (!document().canRun())
    return banner_->showError(tr("The present problem cannot be run. Correct its shapes first."));
  banner_->hide();
  runForm_.setKernel(*request->kernel);
  emit runForm_.runRequested("timing");
}

void SweepView::saveJunit() {
  const QString path =
      QFileDialog::getSaveFileName(this, tr("Save JUnit XML"), "sweep.xml", tr("XML (*.xml)"));
  if (path.isEmpty()) return;
  const Result<void> written = writeFile(path.toStdString(), toJunit(report_));
  if (!written) banner_->showError(qt(written.error().message));
}

bool SweepView::takeFile(const QString& path) {
  if (!namesKernel(path.toStdString())) return false;
  form_->chooseKernel(path);
  banner_->showNotice(
      tr("%1 is a program, and will run with your rights. Start the sweep if you trust it.")
          .arg(QFileInfo(path).fileName()));
  return true;
}

bool SweepView::demonstrate(const QString& topic) {
  if (!topic.isEmpty() && topic != "faulty") return false;
  topic.isEmpty() ? form_->chooseBackend("cpu")
                  : form_->chooseKernel(qt(moduleFolder()) + "/examples/gemm_faulty.so");
  start();
  return true;
}

std::string SweepView::csv() const { return report_.outcomes.empty() ? "" : toCsv(report_); }

Picture SweepView::picture(double width) {
  Picture picture;
  if (map_->scene() == nullptr) return picture;
  double top = picture.stack(
      &summaryScene_.emplace(summary_->text(), QStringList{remarks_->text()}), {}, width);
  top = picture.stack(map_->scene(), {0, top + 8}, width);
  if (details_->isHidden()) return picture;
  picture.stack(&findingsScene_.emplace(title_->text(), findings_->toPlainText().split('\n')),
                {0, top + 8}, width);
  return picture;
}

}  // namespace matlens
