#pragma once

#include <QPainter>
#include <optional>

#include "ui/base/strings.h"

namespace matlens {

/// A drawing that is the same on the screen, in PNG and in SVG. It does not clip, because Qt's SVG
/// writer cannot. Input arrives in the coordinates of the last paint.
class Scene {
 public:
  virtual ~Scene() = default;

  virtual void paint(QPainter& painter, const QRectF& bounds) = 0;
  /// The least height that it needs.
  virtual double heightFor(double /*width*/) const { return 0; }
  /// What it shows now, for screen readers.
  virtual QString description() const = 0;

  // Each returns whether the drawing changed.
  virtual bool hover(std::optional<QPointF> /*point*/) { return false; }
  virtual bool click(QPointF /*point*/) { return false; }
  virtual bool drag(QPointF /*origin*/, QPointF /*step*/) { return false; }
  /// Around a point, or else around the selection. A factor of 0 shows everything.
  virtual bool zoom(std::optional<QPointF> /*point*/, double /*factor*/) { return false; }
  /// Returns whether the key is one of its own.
  virtual bool press(int /*key*/) { return false; }
};

}  // namespace matlens
