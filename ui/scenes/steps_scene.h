#pragma once

#include "engine/plan/plan.h"
#include "ui/scenes/scene.h"

namespace matlens {

/// The steps of shape inference as a numbered list.
class StepsScene : public Scene {
 public:
  explicit StepsScene(const Inference& inference);

  void paint(QPainter& painter, const QRectF& bounds) override;
  double heightFor(double width) const override;
  QString description() const override;

 private:
  std::vector<Step> steps_;
  bool lastFails_;
};

}  // namespace matlens
