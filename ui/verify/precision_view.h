#pragma once

#include "engine/run/what_if.h"
#include "ui/widgets/tab_view.h"

namespace matlens {

/// What lower precisions would cost this problem, and how that grows with the length of the sums.
class PrecisionView : public TabView {
  Q_OBJECT

 public:
  explicit PrecisionView(Document& document);

  Picture picture(double width) override;
  std::string csv() const override;
  SceneView* canvas() override { return chart_; }
  bool demonstrate(const QString& topic) override;

 private:
  void rebuild() override;
  void display(std::vector<WhatIf> whatIfs);

  BackgroundJob job_;
  std::vector<WhatIf> whatIfs_;
  QLabel* placeholder_ = makeLabel({}, "caption");
  SceneView* chart_ = new SceneView("errorAgainstK", tr("Error against K. Arrow keys read it out."),
                                    Qt::StrongFocus);
  SceneView* notes_ = new SceneView("whatIfs", tr("Errors for this problem"));
};

}  // namespace matlens
