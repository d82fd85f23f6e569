#pragma once

#include "ui/base/snapshot.h"
#include "ui/scenes/scene.h"

namespace matlens {

/// Operands that do not multiply, drawn with their sizes on their edges and the clash in red.
class ClashScene : public Scene {
 public:
  explicit ClashScene(SharedSnapshot snapshot) : snapshot_(std::move(snapshot)) {}

  void paint(QPainter& painter, const QRectF& bounds) override;
  QString description() const override;

 private:
  SharedSnapshot snapshot_;
};

}  // namespace matlens
