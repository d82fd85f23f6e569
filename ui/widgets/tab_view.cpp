#include "ui/widgets/tab_view.h"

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

void TabView::watch(BackgroundJob& job) {
  jobs_.push_back(&job);
  connect(&job, &BackgroundJob::started, this, &TabView::busyChanged);
  connect(&job, &BackgroundJob::finished, this, &TabView::busyChanged);
}

void TabView::cancel() {
  for (BackgroundJob* job : jobs_) job->cancel();
}

QLayout* TabView::makeZoomButtons() {
  const auto make = [&](const char* name, const QString& text, const QString& tip, double factor) {
    QToolButton* button = makeToolButton(name, text, tip);
    connect(button, &QToolButton::clicked, this, [this, factor] { zoom(factor); });
    return button;
  };
  return makeRow(nullptr, {}, 4,
                 {make("zoomOut", "−", tr("Zoom out"), 1 / zoomStep),
                  make("zoomIn", "+", tr("Zoom in; or use the wheel, and drag to pan"), zoomStep),
                  make("zoomFit", tr("Fit"), tr("Show everything"), 0)});
}

}  // namespace matlens
