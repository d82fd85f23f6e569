#include "ui/shapes/gradients_view.h"

#include <QFileDialog>

#include "engine/gradient/gradient.h"
#include "engine/io/open.h"
#include "ui/scenes/gradient_scene.h"
#include "ui/scenes/steps_scene.h"
#include "ui/widgets/run_form.h"
#include "ui/widgets/tensor_chooser.h"

namespace matlens {
namespace {

constexpr int columnGap = 36;

}  // namespace

GradientsView::GradientsView(Document& document, RunForm& runForm)
    : TabView(document),
      runForm_(runForm),
      run_(makeButton(
          "runGradients", {}, [this] { job_.isRunning() ? job_.cancel() : run(); }, "primary")),
      save_(makeButton("saveGradients", tr("Save…"), [this] { save(); })) {
  outGradient_->setPlaceholderText(tr("generated, or a file or values"));
  outGradient_->setFixedWidth(260);
  addTensorChooser(*outGradient_, tr("Choose a file"), tr("Choose the gradient of Out"),
                   [this](const QString& operand) { outGradient_->setText(operand); });
  auto* content = new QWidget;
  auto* both = makeLayout<QHBoxLayout>(content, {20, 4, 20, 10}, columnGap);
  for (size_t i = 0; i < columns_.size(); ++i) {
    const QString name = qt(gradientNames[i]);
    const auto& [product, runs, steps] =
        columns_[i] = {new SceneView(name, tr("The product that gives %1").arg(name)),
                       new SceneView(name + "Runs", tr("Timings and verdicts of %1").arg(name)),
                       new SceneView(name + "Steps", tr("Steps to %1").arg(name))};
    both->addLayout(makeColumn(nullptr, {}, 10, {product, runs, steps, spareRoom}), 1);
  }
  QScrollArea* scroll = named({}, makeVerticalScroll(content), tr("The two gradients"));
  QLayout* bar =
      makeRow(nullptr, {}, 8, {makeLabel("dOut"), outGradient_, run_, {status_, 1}, save_});
  makeColumn(this, {}, 6, {makeColumn(nullptr, {20, 8, 20, 0}, 8, {bar, banner_}), {scroll, 1}});

  watch(job_);
  connect(&job_, &BackgroundJob::started, this, &GradientsView::showState);
  connect(&job_, &BackgroundJob::progressed, this,
          [this](const QString& stage) { status_->setText(stage + "…"); });
  connect(&job_, &BackgroundJob::finished, this, [this](const std::optional<Error>& error) {
    if (error && error->code != ErrorCode::Cancelled) banner_->showError(qt(error->message));
    showState();
  });
  connect(&document, &Document::problemChanged, this, [this] {
    const SharedSnapshot& snapshot = this->document().snapshot();
    if (snapshot && snapshot->problem != problem_) forget();
    invalidate();
  });
  connect(outGradient_, &QLineEdit::textChanged, this, [this] {
    forget();
    invalidate();
  });
  connect(outGradient_, &QLineEdit::returnPressed, this, &GradientsView::run);
}

void GradientsView::forget() {
  job_.cancel();
  results_.reset();
  banner_->hide();
}

void GradientsView::rebuild() {
  setEnabled(!document().inputError());
  const SharedSnapshot& snapshot = document().snapshot();
  for (size_t i = 0; i < columns_.size(); ++i) {
    const auto& [product, runs, steps] = columns_[i];
    runs->setScene(results_ ? std::make_unique<GradientRunsScene>((*results_)[i].report) : nullptr);
    runs->setVisible(results_.has_value());
    if (!snapshot || snapshot->plan() == nullptr) {
      product->setScene(nullptr);
      steps->setScene(nullptr);
      continue;
    }
    const GradientStory story =
        explainGradient(snapshot->problem, snapshot->inference, gradientRoles[i]);
    product->emplace<GradientScene>(qt(gradientNames[i]), story);
    steps->emplace<StepsScene>(tr("Steps"), story.steps, StepsScene::Style::Numbered);
  }
  showState();
}

void GradientsView::showState() {
  run_->setText(job_.isRunning() ? tr("Cancel") : tr("Run and verify both"));
  run_->setEnabled(document().canRun());
  save_->setEnabled(results_.has_value());
  status_->setText(!document().canRun() ? tr("The gradients appear here once the shapes multiply.")
                                        : QString());
}

void GradientsView::run() {
  document().refresh();
  if (!document().canRun()) return;
  forget();
  problem_ = document().snapshot()->problem;
  RunOptions options = runForm_.options();
  options.keepErrorMaps = false;
  job_.start(
      [text = document().text(), outGradient = outGradient_->text().toStdString(),
       options](Progress& progress) {
        return computeGradients(text, outGradient, options, progress).map([](Gradients gradients) {
          return std::move(gradients.results);
        });
      },
      [this](std::array<Results, 2> results) {
        // Only the first back end's gradients can be saved.
        for (Results& each : results) each.outputs.resize(1);
        results_ = std::move(results);
        invalidate();
      });
  invalidate();
}

void GradientsView::save() {
  const QString path = QFileDialog::getSaveFileName(this, tr("Save dA and dB"), "gradients.npz",
                                                    tr("Named tensors (*.npz *.safetensors)"));
  if (path.isEmpty() || !results_) return;
  const std::vector<NamedTensor> tensors{{"dA", (*results_)[0].outputs[0]},
                                         {"dB", (*results_)[1].outputs[0]}};
  job_.start(
      [name = path.toStdString(), tensors](Progress& progress) {
        progress.begin("Writing");
        return saveTensors(name, tensors).map([&] { return name; });
      },
      [this](const std::string& name) { banner_->showNotice(tr("Saved %1.").arg(qt(name))); });
}

bool GradientsView::demonstrate(const QString& topic) {
  const SharedSnapshot& snapshot = document().snapshot();
  if (topic.isEmpty() && !results_ && snapshot && !snapshot->problem.hasUnknowns()) run();
  return topic.isEmpty();
}

Picture GradientsView::picture(double width) {
  Picture picture;
  const double each = (width - columnGap) / 2;
  double x = 0;
  for (const auto& [product, runs, steps] : columns_) {
    double y = 0;
    for (const SceneView* view : {product, runs, steps})
      y = picture.stack(view->scene(), {x, y}, each);
    x += each + columnGap;
  }
  return picture;
}

std::string GradientsView::csv() const { return results_ ? toCsv(*results_) : ""; }

}  // namespace matlens
