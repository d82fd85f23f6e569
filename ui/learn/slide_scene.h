#pragma once

#include <functional>

#include "ui/scenes/picture.h"

namespace matlens::learn {

/// What the Learn tab shows at one time.
struct Slide {
  QString title;
  Scene* body = nullptr;
  QString text;
  QString footer;
  QString problem;          ///< Its shapes, for where the window's headline is not in view.
  int step = 0, steps = 0;  ///< Drawn as dots.
};

/// A slide, with type and picture that grow with its bounds.
class SlideScene : public Scene {
 public:
  /// The size at which nothing is scaled. It is that of exported slides.
  static constexpr QSizeF naturalSize{960, 540};

  /// It asks for the slide whenever it needs it, and so holds no scene that may go away.
  explicit SlideScene(std::function<Slide()> slide) : slide_(std::move(slide)) {}

  /// From the coordinates of the body to those of the last paint.
  QRectF mapped(const QRectF& rect) const { return transform_.mapRect(rect); }

  void paint(QPainter& painter, const QRectF& bounds) override;
  QString description() const override;
  bool hover(std::optional<QPointF> point) override;
  bool click(QPointF point) override;

 private:
  std::function<Slide()> slide_;
  QTransform transform_;
};

/// A picture of any size, scaled to fit.
class FittedScene : public Scene {
 public:
  static constexpr double largestScale = 1.8;  ///< Small type then is as large as a slide's title.

  /// `picture` is given a width. While it has no parts, `instead` is shown.
  FittedScene(std::function<Picture(double)> picture, std::function<QString()> instead = {})
      : picture_(std::move(picture)), instead_(std::move(instead)) {}

  void paint(QPainter& painter, const QRectF& bounds) override;
  QString description() const override;
  bool hover(std::optional<QPointF> point) override;

 private:
  std::function<Picture(double)> picture_;
  std::function<QString()> instead_;
  double width_ = SlideScene::naturalSize.width();
  QTransform transform_;
};

}  // namespace matlens::learn
