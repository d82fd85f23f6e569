#pragma once

#include "engine/run/report.h"
#include "ui/scenes/scene.h"

namespace matlens {

/// Every timing sample of every back end on one logarithmic axis, with its median and its method.
class TimingChart : public Scene {
 public:
  explicit TimingChart(Report report) : report_(std::move(report)) {}

  void paint(QPainter& painter, const QRectF& bounds) override;
  double heightFor(double width) const override;
  QString description() const override;

 private:
  Report report_;
};

}  // namespace matlens
