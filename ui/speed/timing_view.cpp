#include "ui/speed/timing_view.h"

#include "engine/platform/processor.h"
#include "engine/report/table.h"
#include "ui/charts/timing_chart.h"
#include "ui/widgets/run_form.h"

namespace matlens {
namespace {

constexpr int notesWidth = 280;

}  // namespace

TimingView::TimingView(Document& document, RunForm& runForm)
    : TabView(document),
      runForm_(runForm),
      start_(makeButton(
          "timingStart", tr("Start"), [this] { job_.isRunning() ? job_.cancel() : startSweep(); },
          "primary")),
      notesScroll_(makeVerticalScroll(notes_, notesWidth)) {
  message_->setAlignment(Qt::AlignCenter);
  QLayout* body =
      makeRow(nullptr, {}, 16, {{message_, 1}, {samplesScroll_, 1}, {chart_, 1}, notesScroll_});
  makeColumn(this, {20, 10, 20, 10}, 10, {makeBar(), {body, 1}});

  watch(job_);
  connect(&document, &Document::resultsChanged, this, &TimingView::invalidate);
  connect(&document, &Document::problemChanged, this, [this] {
    job_.cancel();
    invalidate();
  });
  connect(&job_, &BackgroundJob::started, this, [this] { start_->setText(tr("Cancel")); });
  connect(&job_, &BackgroundJob::finished, this, [this](const std::optional<Error>& error) {
    start_->setText(tr("Start"));
    if (error) display({}, qt(error->message));
  });
}

QLayout* TimingView::makeBar() {
  auto* bar = makeLayout<QHBoxLayout>(nullptr, {}, 6);
  for (QToolButton* button :
       {makeToolButton("timingSamples", tr("Samples"),
                       tr("Each back end's samples, and the route that it took")),
        makeToolButton("timingRoofline", tr("Roofline"),
                       tr("The speed against this machine's limits")),
        makeToolButton("timingSweep", tr("Vary a size"),
                       tr("The speed as one size, or the threads, vary"))}) {
    button->setCheckable(true);
    pages_->addButton(button, static_cast<int>(pages_->buttons().size()));
    bar->addWidget(button);
  }
  pages_->button(Samples)->setChecked(true);
  bar->addStretch();

  for (size_t i = 0; i < variedNames.size(); ++i) {
    const auto each = static_cast<Varied>(i);
    varied_->addItem(each == Varied::Batching ? tr("Batch size: one call against a loop")
                                              : titleOf(each));
  }
  bar->addWidget(varied_);
  bar->addWidget(start_);

  const auto turn = [this] {
    job_.cancel();
    invalidate();
  };
  connect(pages_, &QButtonGroup::idToggled, this, [turn](int /*page*/, bool on) {
    if (on) turn();
  });
  connect(varied_, &QComboBox::currentIndexChanged, this, turn);
  return bar;
}

bool TimingView::hasSweep() const {
  return scaling_ && scaling_->varied == varied() && document().holds(scalingFor_);
}

void TimingView::rebuild() {
  const SharedResults results = document().results();
  const bool hasSamples = page() == Samples && results;
  samples_->setScene(hasSamples ? std::make_unique<TimingChart>(results->report) : nullptr);
  varied_->setVisible(page() == Sweep);
  start_->setVisible(page() == Sweep);
  start_->setEnabled(document().canRun());
  if (page() == Sweep) return showSweep();
  if (page() == Roofline && results) return showRoofline();
  display({}, hasSamples ? QString() : tr("Run the problem to see its timings here."));
}

void TimingView::showRoofline() {
  const SharedResults results = document().results();
  const Report& report = results->report;
  if (report.flop == 0) return display({}, tr("This product does no arithmetic."));
  if (report.processor != processorName()) {
    return display({}, tr("These timings come from another processor: %1. Run the problem here to "
                          "see them under this one's limits.")
                           .arg(qt(report.processor)));
  }
  if (limitsFor_.lock() == results) return display(rooflineChart(report, *limits_));

  RunOptions options = runForm_.options();
  options.threads = report.threads;
  job_.start([type = report.types.common, bytes = report.bytes, options](
                 Progress& progress) { return measureLimits(type, bytes, options, progress); },
             [this, measured = std::weak_ptr(results)](Limits limits) {
               limits_ = limits;
               limitsFor_ = measured;
               rebuild();
             });
  display({}, tr("Measuring this machine's limits…"));
}

void TimingView::showSweep() {
  if (job_.isRunning()) return;
  if (hasSweep()) return display(scalingChart(*scaling_));
  display({}, document().canRun()
                  ? tr("Start times the ticked back ends on this problem while one number varies. "
                       "It takes a few seconds.")
                  : tr("Once the shapes multiply, this times them while one size varies."));
}

void TimingView::startSweep() {
  const Problem& problem = document().snapshot()->problem;
  job_.start([problem, varied = varied(), options = runForm_.options()](
                 Progress& progress) { return measureScaling(problem, varied, options, progress); },
             [this, problem](Scaling scaling) {
               scaling_ = std::move(scaling);
               scalingFor_ = problem;
               display(scalingChart(*scaling_));
             });
  display({}, tr("Timing…"));
}

void TimingView::display(ExplainedChart explained, const QString& message) {
  const bool hasChart = explained.chart != nullptr;
  chart_->setScene(std::move(explained.chart));
  notes_->setScene(std::move(explained.notes));
  message_->setText(message);
  message_->setVisible(!message.isEmpty());
  samplesScroll_->setVisible(samples_->scene() != nullptr);
  chart_->setVisible(hasChart);
  notesScroll_->setVisible(hasChart);
}

bool TimingView::demonstrate(const QString& topic) {
  const auto* name = std::ranges::find(variedNames, topic.toStdString());
  const bool sweeps = name != variedNames.end();
  if (!sweeps && !QStringList{"", "samples", "roofline"}.contains(topic)) return false;
  pages_->button(sweeps ? Sweep : topic == "roofline" ? Roofline : Samples)->setChecked(true);
  if (sweeps) varied_->setCurrentIndex(static_cast<int>(name - variedNames.begin()));
  catchUp();
  if (sweeps && document().canRun() && !hasSweep()) startSweep();
  return true;
}

Picture TimingView::picture(double width) {
  if (chart_->scene() == nullptr) return pictureOf(samples_->scene(), width);
  const double height = std::max(380.0, notes_->scene()->heightFor(notesWidth));
  return besideNotes(chart_->scene(), notes_->scene(), notesWidth, {width, height});
}

std::string TimingView::csv() const {
  if (page() != Sweep || !hasSweep()) return {};
  const Varied column = varied() == Varied::Batching ? Varied::Batch : varied();
  std::string text = fmt::format("backend,{},gflops\r\n", variedNames[static_cast<size_t>(column)]);
  for (const Curve& curve : scaling_->curves) {
    for (const auto& [value, gflops] : curve.gflops)
      text += fmt::format("{},{},{}\r\n", csvText(curve.name), value, gflops);
  }
  return text;
}

}  // namespace matlens
