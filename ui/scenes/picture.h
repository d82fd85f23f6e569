#pragma once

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

/// One scene at the height that it asks for. Empty if there is none.
Picture pictureOf(Scene* scene, double width);
Picture besideNotes(Scene* chart, Scene* notes, double notesWidth, QSizeF size);

}  // namespace matlens
