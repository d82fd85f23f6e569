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
};

/// As PNG at twice the size, or as SVG, by the name's extension.
Result<void> savePicture(const Picture& picture, const QString& path);
Result<void> savePng(const QImage& image, const QString& path);

}  // namespace matlens
