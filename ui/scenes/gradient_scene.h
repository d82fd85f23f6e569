#pragma once

#include "engine/gradient/explain_gradient.h"
#include "engine/run/report.h"
#include "ui/scenes/scene.h"

namespace matlens {

/// The product that gives one gradient, with a band for each item or head folded into its sum.
class GradientScene : public Scene {
 public:
  GradientScene(QString name, GradientStory story)
      : name_(std::move(name)), story_(std::move(story)) {}

  void paint(QPainter& painter, const QRectF& bounds) override;
  double heightFor(double width) const override;
  QString description() const override;

 private:
  QString caption() const;

  QString name_;
  GradientStory story_;
};

/// The time and verdict of one gradient on each back end.
class GradientRunsScene : public Scene {
 public:
  explicit GradientRunsScene(Report report);

  void paint(QPainter& painter, const QRectF& bounds) override;
  double heightFor(double width) const override;
  QString description() const override;

 private:
  Report report_;
  QString notes_;  ///< What failed, and what was skipped.
};

}  // namespace matlens
