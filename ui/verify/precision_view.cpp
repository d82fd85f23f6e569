#include "ui/verify/precision_view.h"

#include <cmath>

#include "engine/core/text.h"
#include "engine/report/table.h"
#include "ui/charts/line_chart.h"
#include "ui/scenes/text_scene.h"

namespace matlens {
namespace {

constexpr int notesWidth = 270;

QString describe(const WhatIf& whatIf) {
  const double error = whatIf.here.relative;
  const QString name = qt(whatIf.name);
  if (error == 0) return tr("%1: exact.").arg(name);
  if (std::isinf(error)) return tr("%1: the sums overflow.").arg(name);
  return tr("%1: %2, or %3 right digits.")
      .arg(name, qt(formatNumber(error, 2)))
      .arg(std::max(-std::log10(error), 0.0), 0, 'f', 1);
}

}  // namespace

PrecisionView::PrecisionView(Document& document) : TabView(document) {
  placeholder_->setAlignment(Qt::AlignCenter);
  notes_->setFixedWidth(notesWidth);
  makeRow(this, {20, 14, 20, 14}, 20, {{placeholder_, 1}, {chart_, 1}, notes_});
  watch(job_);
  connect(&document, &Document::problemChanged, this, &PrecisionView::invalidate);
  connect(&job_, &BackgroundJob::finished, this, [this](const std::optional<Error>& error) {
    if (error) placeholder_->setText(qt(error->message));
    if (error) display({});
  });
}

void PrecisionView::rebuild() {
  const SharedSnapshot& snapshot = document().snapshot();
  if (document().inputError() && snapshot) return;
  // The last chart stays, dimmed, until the next is ready.
  const std::vector<WhatIf> shown = whatIfs_;
  job_.cancel();
  const bool multiplies = document().plan() != nullptr;
  placeholder_->setText(
      multiplies ? tr("Simulating…")
                 : tr("Once the shapes multiply, this shows what lower precisions would cost."));
  display(multiplies ? shown : std::vector<WhatIf>());
  if (!multiplies) return;
  for (SceneView* view : {chart_, notes_}) view->setEnabled(false);
  job_.start(
      [snapshot](Progress& progress) { return simulateWhatIfs(snapshot->problem, progress); },
      [this](std::vector<WhatIf> whatIfs) { display(std::move(whatIfs)); });
}

bool PrecisionView::demonstrate(const QString& topic) {
  if (whatIfs_.empty() && !isBusy()) rebuild();  // The last simulation may have been cancelled.
  return topic.isEmpty() || topic == "sums";
}

void PrecisionView::display(std::vector<WhatIf> whatIfs) {
  whatIfs_ = std::move(whatIfs);
  placeholder_->setVisible(whatIfs_.empty());
  for (SceneView* view : {chart_, notes_}) {
    view->setVisible(!whatIfs_.empty());
    view->setEnabled(true);
  }
  if (whatIfs_.empty()) return;
  std::vector<ChartSeries> series;
  QStringList lines;
  for (const WhatIf& whatIf : whatIfs_) {
    ChartSeries& one = series.emplace_back(
        ChartSeries{.name = qt(whatIf.name), .colour = static_cast<int>(series.size())});
    for (const auto& [depth, relative] : whatIf.curve) one.points.emplace_back(depth, relative);
    lines << describe(whatIf);
  }
  const auto count = [](double value) { return qt(formatCount(std::llround(value))); };
  const auto depth = static_cast<double>(whatIfs_[0].here.depth);
  chart_
      ->emplace<LineChart>(
          tr("Error against K"), ChartAxis{tr("K, the terms of each sum"), true, count},
          ChartAxis{tr("typical error over typical value; exact sums leave a gap")},
          std::move(series))
      ->markX(depth, tr("this problem"));
  lines << tr("Rounding the inputs costs the same at every K. A running sum is rounded K times, so "
              "its error grows; with terms of one sign, a 16-bit sum stops growing altogether. Try "
              "the fill “uniform”.")
        << tr("Simulated on a sample of elements, with each sum taken in order.");
  notes_->emplace<NotesScene>(tr("This problem, K = %1").arg(count(depth)), lines);
}

Picture PrecisionView::picture(double width) {
  if (whatIfs_.empty()) return {};
  return besideNotes(chart_->scene(), notes_->scene(), notesWidth, {width, 400});
}

std::string PrecisionView::csv() const {
  std::string text;
  for (const WhatIf& whatIf : whatIfs_) {
    for (const auto& [depth, relative] : whatIf.curve)
      text += fmt::format("{},{},{}\r\n", csvText(whatIf.name), depth, relative);
  }
  return text.empty() ? text : "arithmetic,k,relative_error\r\n" + text;
}

}  // namespace matlens
