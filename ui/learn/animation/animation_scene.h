#pragma once

#include <functional>

#include "ui/learn/animation/storyboard.h"
#include "ui/scenes/scene.h"

namespace matlens::learn {

/// The part of the animation that a lesson points at. The rest fades.
struct Pointer {
  std::optional<Matrix> matrix;
  std::optional<Index> item, head;
  std::optional<Cell> cell;  ///< Of Out, in the first batch item.
};

/// A product from its operands to its result, at any time in between.
class AnimationScene : public Scene {
 public:
  /// `TileSet::canShow` must hold. A click on a cell of A or B calls `edit`.
  explicit AnimationScene(SharedSnapshot snapshot, std::function<void(const Spot&)> edit = {});

  const TileSet& tileSet() const { return tileSet_; }
  const Storyboard& storyboard() const { return storyboard_; }
  const Chapter& chapter() const { return storyboard_.chapters()[storyboard_.chapterAt(time_)]; }
  void setTime(double time);
  void point(const Pointer& pointer) { pointer_ = pointer; }

  /// The cells of A and B that are in view, each element once, in reading order.
  std::vector<Spot> operandSpots();
  /// Where it stands now, within the bounds of the last paint. Empty if it is out of view.
  QRectF rectOf(const Spot& spot);

  void paint(QPainter& painter, const QRectF& bounds) override;
  QString description() const override;
  bool hover(std::optional<QPointF> point) override;
  bool click(QPointF point) override;

 private:
  using Poses = std::vector<std::optional<Pose>>;
  /// How far the arithmetic has come, which is the same in every product.
  struct Work {
    int filled = 0;
    std::optional<Spot> cell;
    double spelled = 1;
  };

  const Keyframe& keyframe(Formation formation);
  Poses poses();
  Work work() const;
  std::optional<Spot> chosenSum() const;
  std::optional<Spot> spotAt(QPointF point);
  bool isPointedAt(const MatrixTile& tile) const;
  void paintLabels(QPainter& painter);
  void paintMeeting(QPainter& painter, const Poses& poses, const Spot& out) const;
  void paintUses(QPainter& painter, const Poses& poses, const Spot& operand) const;

  TileSet tileSet_;
  Storyboard storyboard_;
  std::function<void(const Spot&)> edit_;
  double time_ = 0;
  Moment moment_;
  Pointer pointer_;
  std::optional<Spot> hovered_;
  QRectF bounds_{0, 0, 900, 360};
  std::array<std::optional<Keyframe>, formationCount> keyframes_;  ///< For `bounds_`.
};

}  // namespace matlens::learn
