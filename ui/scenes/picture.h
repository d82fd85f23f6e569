#pragma once

#include <vector>

#include "engine/core/error.h"
#include "ui/scenes/scene.h"

namespace matlens {

/// Scenes laid out on a page.
struct Picture {
  struct Part {
    Scene* scene;
    QRectF bounds;
  };
  std::vector<Part> parts;

  /// Adds a scene at the height that it asks for, and returns where it ends.
  double stack(Scene* scene, QPointF topLeft, double width);
  QRectF bounds() const;
  void paint(QPainter& painter) const;
  /// What its scenes show, for screen readers.
  QString description() const;
};

}  // namespace matlens
