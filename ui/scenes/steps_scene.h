#pragma once

#include "engine/plan/inference.h"
#include "ui/scenes/scene.h"

namespace matlens {

/// Titled paragraphs under a heading, such as the steps of shape inference.
class StepsScene : public Scene {
 public:
  enum class Style { Plain, Numbered, LastFails };

  StepsScene(QString heading, std::vector<Step> steps, Style style);
  explicit StepsScene(const Inference& inference);

  void paint(QPainter& painter, const QRectF& bounds) override;
  double heightFor(double width) const override;
  QString description() const override;

 private:
  double indent() const { return style_ == Style::Plain ? 0 : 20; }

  QString heading_;
  std::vector<Step> steps_;
  Style style_;
};

}  // namespace matlens
