#include "ui/verify/values_view.h"

#include "engine/report/table.h"
#include "ui/charts/histogram_chart.h"
#include "ui/charts/item_errors_chart.h"
#include "ui/scenes/heat_map_scene.h"
#include "ui/scenes/text_scene.h"
#include "ui/verify/check_bar.h"

namespace matlens {

ValuesView::ValuesView(Document& document) : TabView(document) {
  runs_->setSizeAdjustPolicy(QComboBox::AdjustToContents);
  for (SceneView* chart : {histogram_, perItem_, largest_}) chart->setMinimumHeight(104);
  maps_->setContentsMargins(10, 6, 10, 2);
  placeholder_->setAlignment(Qt::AlignCenter);
  QPushButton* worst = makeButton("worst", tr("Go to worst"), [this] { goToWorst(); });
  QLayout* bar = makeRow(nullptr, {10, 0, 10, 0}, 4,
                         {runs_, 8, items_, spareRoom, difference_, worst, makeZoomButtons()});
  QLayout* charts =
      makeRow(nullptr, {10, 0, 10, 0}, 20, {{histogram_, 1}, {perItem_, 1}, {largest_, 1}});
  makeColumn(content_, {10, 8, 10, 6}, 2, {bar, {maps_, 3}, {charts, 1}});
  makeColumn(this, {}, 0, {new CheckBar(document), {placeholder_, 1}, {content_, 1}});
  content_->hide();

  connect(runs_, &QComboBox::activated, this, &ValuesView::selectRun);
  connect(items_, &ItemChooser::chosen, this, &ValuesView::showItem);
  connect(difference_, &QComboBox::activated, this, [this](int choice) {
    mapScene_->setSignedDifference(choice == 1);
    maps_->sceneChanged();
  });
  watch(check_);
  connect(&check_, &BackgroundJob::finished, this, [this](const std::optional<Error>& error) {
    checkError_ = error ? qt(error->message) : QString();
    placeholder_->setText(whyNothingShows());
  });
  connect(&document, &Document::problemChanged, this, [this] {
    if (checked_ && !this->document().holds(*checked_)) {
      check_.cancel();
      checked_.reset();
      checkError_.clear();
    }
    if (!results_) invalidate();
  });
  connect(&document, &Document::resultsChanged, this, [this] {
    clear();  // Even while hidden, so that old tensors are freed before the next run.
    invalidate();
  });
}

void ValuesView::clear() {
  for (SceneView* view : {maps_, histogram_, perItem_, largest_}) view->setScene(nullptr);
  mapScene_ = nullptr;
  itemChart_ = nullptr;
  results_.reset();
}

void ValuesView::checkOutput() {
  if (checked_ || !document().canRun() || !document().snapshot()->problem.checked) return;
  checked_ = document().snapshot()->problem;
  check_.start(
      [text = document().text()](Progress& progress) {
        return runProblem(text, {.backends = {}, .keepErrorMaps = true}, progress);
      },
      [this](Results results) {
        if (!document().results())
          document().setResults(std::make_shared<const Results>(std::move(results)));
      });
}

QString ValuesView::whyNothingShows() const {
  if (const auto& error = document().inputError(); error && error->field == "check")
    return qt(error->message);
  if (check_.isRunning()) return tr("Checking…");
  if (!checkError_.isEmpty()) return checkError_;
  const SharedResults results = document().results();
  if (!results)
    return tr(
        "Run the problem to see its values and errors here.\nTo check your own kernel, drop its A, "
        "B and output on the window.");
  return results->maps ? tr("Out is empty, so there are no values.")
                       : tr("These results come without their values. Run and verify to see them.");
}

void ValuesView::rebuild() {
  const SharedResults results = document().results();
  const bool drawable = results && results->maps && results->maps->reference.size() > 0;
  content_->setVisible(drawable);
  placeholder_->setVisible(!drawable);
  if (!results) checkOutput();
  placeholder_->setText(whyNothingShows());
  if (!drawable) return;

  results_ = results;
  const Plan& plan = *document().plan();
  mapScene_ = maps_->emplace<HeatMapScene>(results_, plan);
  mapScene_->setSignedDifference(difference_->currentIndex() == 1);
  items_->setBatch(plan.batch);
  const std::vector<Run>& runs = results_->report.runs;
  runs_->clear();
  for (const Run& run : runs) runs_->addItem(qt(run.title));
  const auto worst = std::ranges::max_element(runs, {}, [](const Run& run) {
    return std::pair(run.backend == "file", run.verdict.value().grade);
  });
  selectRun(static_cast<int>(worst - runs.begin()));
}

const Verdict& ValuesView::verdict() const {
  return results_->report.runs[runs_->currentIndex()].verdict.value();
}

void ValuesView::showRun(int run) {
  if (results_ && run < runs_->count()) selectRun(run);
}

void ValuesView::selectRun(int run) {
  runs_->setCurrentIndex(run);
  mapScene_->setRun(run);
  histogram_->emplace<HistogramChart>(verdict());
  itemChart_ = perItem_->emplace<ItemErrorsChart>(results_->maps->levelsOf(run), *document().plan(),
                                                  [this](Index element) { goTo(element, false); });
  const QStringList lines = qt(describeErrors(verdict(), results_->report.shape));
  largest_->emplace<NotesScene>(tr("Largest errors"),
                                lines.isEmpty() ? QStringList(qt(verdict().message)) : lines);
  goTo(std::max<Index>(verdict().share.element, 0), false);
}

void ValuesView::showItem(Index item) {
  if (!results_) return;
  mapScene_->setItem(item);
  itemChart_->setItem(item);
  maps_->sceneChanged();
  perItem_->sceneChanged();
}

void ValuesView::goTo(Index element, bool closeUp) {
  mapScene_->select(element, closeUp);
  items_->choose(element / (mapScene_->grid().rows() * mapScene_->grid().columns()));
}

void ValuesView::goToWorst() {
  if (!results_) return;
  maps_->repaint();  // Zooming needs the maps to have been laid out.
  goTo(std::max<Index>(verdict().share.element, 0), true);
  maps_->setFocus(Qt::MouseFocusReason);
}

Picture ValuesView::picture(double width) {
  if (!results_) return {};
  constexpr double mapsHeight = 400;
  Picture picture{{{maps_->scene(), {0, 0, width, mapsHeight}}}};
  QRectF place(0, mapsHeight + 16, (width - 40) / 3, 140);
  for (const SceneView* chart : {histogram_, perItem_, largest_}) {
    picture.parts.push_back({chart->scene(), place});
    place.translate(place.width() + 20, 0);
  }
  return picture;
}

}  // namespace matlens
