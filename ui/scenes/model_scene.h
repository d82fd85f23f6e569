#pragma once

#include "engine/models/model_products.h"
#include "ui/scenes/scene.h"

namespace matlens {

/// A model's table for exports and slides, with a bar for each product's share of the work.
class ModelScene : public Scene {
 public:
  ModelScene(QString title, ModelTable table)
      : title_(std::move(title)), table_(std::move(table)) {}

  void paint(QPainter& painter, const QRectF& bounds) override;
  double heightFor(double width) const override;
  QString description() const override;

 private:
  QString title_;
  ModelTable table_;
};

/// Fills `share` of the cell's width, behind its text.
void drawShare(QPainter& painter, const QRectF& cell, double share);

}  // namespace matlens
