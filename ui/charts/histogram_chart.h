#pragma once

#include "engine/verify/verdict.h"
#include "ui/scenes/scene.h"

namespace matlens {

/// How many elements use how much of their allowance. Counts are on a logarithmic scale, so that
/// one element in a million still has a bar.
class HistogramChart : public Scene {
 public:
  explicit HistogramChart(const Verdict& verdict);

  void paint(QPainter& painter, const QRectF& bounds) override;
  QString description() const override;
  bool hover(std::optional<QPointF> point) override;

 private:
  struct Bar {
    int firstLevel, lastLevel;
    Index count;
  };
  static QString describe(const Bar& bar);

  std::vector<Bar> bars_;
  QRectF plot_;
  std::optional<size_t> hovered_;
};

}  // namespace matlens
