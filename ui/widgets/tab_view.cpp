#include "ui/widgets/tab_view.h"

#include "ui/document/background_job.h"
#include "ui/widgets/scene_view.h"
#include "ui/widgets/widgets.h"

namespace matlens {

void TabView::zoom(double factor) {
  if (canvas() != nullptr) canvas()->zoom(factor);
}

void TabView::invalidate() {
  stale_ = !isVisible();
  if (!stale_) rebuild();
}

void TabView::catchUp() {
  if (std::exchange(stale_, false)) rebuild();
}

void TabView::showEvent(QShowEvent* /*event*/) { catchUp(); }

void TabView::watch(BackgroundJob& job) {
  jobs_.push_back(&job);
  connect(&job, &BackgroundJob::started, this, &TabView::busyChanged);
  connect(&job, &BackgroundJob::finished, this, &TabView::busyChanged);
}

bool TabView::isBusy() const { return std::ranges::any_of(jobs_, &BackgroundJob::isRunning); }

void TabView::cancel() {
  for (BackgroundJob* job : jobs_) job->cancel();
}

void TabView::addZoomButtons(QBoxLayout& bar) {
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
