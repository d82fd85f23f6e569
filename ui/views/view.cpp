#include "ui/views/view.h"

#include "ui/document/background_job.h"
#include "ui/views/scene_view.h"
#include "ui/views/widgets.h"

namespace matlens {

void View::zoom(double factor) {
  if (canvas() != nullptr) canvas()->zoom(factor);
}

void View::invalidate() {
  stale_ = !isVisible();
  if (!stale_) rebuild();
}

void View::catchUp() {
  if (std::exchange(stale_, false)) rebuild();
}

void View::showEvent(QShowEvent* /*event*/) { catchUp(); }

void View::watch(BackgroundJob& job) {
  jobs_.push_back(&job);
  connect(&job, &BackgroundJob::started, this, &View::busyChanged);
  connect(&job, &BackgroundJob::finished, this, &View::busyChanged);
}

bool View::isBusy() const { return std::ranges::any_of(jobs_, &BackgroundJob::isRunning); }

void View::cancel() {
  for (BackgroundJob* job : jobs_) job->cancel();
}

void View::addZoomButtons(QBoxLayout& bar) {
  const auto add = [&](const QString& name, const QString& text, const QString& purpose,
                       double factor) {
    QToolButton* button = makeToolButton(name, text, purpose);
    connect(button, &QToolButton::clicked, this, [this, factor] { zoom(factor); });
    bar.addWidget(button);
  };
  add("zoomOut", "−", tr("Zoom out"), 1 / zoomStep);
  add("zoomIn", "+", tr("Zoom in; or use the wheel, and drag to pan"), zoomStep);
  add("zoomFit", tr("Fit"), tr("Show everything"), 0);
}

}  // namespace matlens
