#include "ui/views/timing_view.h"

#include "ui/charts/timing_chart.h"
#include "ui/document/document.h"
#include "ui/views/scene_view.h"
#include "ui/views/widgets.h"

namespace matlens {

TimingView::TimingView(Document& document, RunForm& /*runForm*/)
    : View(document),
      placeholder_(makeLabel(tr("Run the problem to see its timings here."), "caption")),
      chart_(new SceneView("timingChart", tr("Timing chart"))) {
  placeholder_->setAlignment(Qt::AlignCenter);
  auto* content = new QWidget;
  auto* layout = makeLayout<QVBoxLayout>(content, {20, 12, 20, 10}, 0);
  layout->addWidget(placeholder_);
  layout->addWidget(chart_);
  makeLayout<QVBoxLayout>(this, {}, 0)->addWidget(makeVerticalScroll(content));
  connect(&document, &Document::resultsChanged, this, &TimingView::invalidate);
}

void TimingView::rebuild() {
  const SharedResults results = document().results();
  chart_->setScene(results ? std::make_unique<TimingChart>(results->report) : nullptr);
  chart_->setVisible(results != nullptr);
  placeholder_->setVisible(results == nullptr);
}

Picture TimingView::picture(double width) {
  Picture picture;
  picture.stack(chart_->scene(), {0, 0}, width);
  return picture;
}

}  // namespace matlens
