#pragma once

#include "engine/problem/operands.h"
#include "ui/learn/animation/keyframe.h"
#include "ui/scenes/scene.h"

namespace matlens::learn {

/// Those of a problem's faults that are worth showing. None if it cannot be drawn.
std::vector<Fault> commonFaults(const Snapshot& snapshot);
/// The first with this diagnosis id, or with these words in its title; or else `faults.size()`.
size_t findFault(std::span<const Fault> faults, const QString& words);

/// The right output beside the one that a fault gives, and both sums behind one cell.
class FaultScene : public Scene {
 public:
  /// `TileSet::canShow` must hold.
  FaultScene(const SharedSnapshot& snapshot, Fault fault);

  /// How many of the drawn cells are wrong, as a sentence.
  QString tally() const;

  void paint(QPainter& painter, const QRectF& bounds) override;
  QString description() const override;
  bool hover(std::optional<QPointF> point) override;

 private:
  struct Side {
    Fault fault;
    TileSet tileSet;
    Keyframe keyframe;
  };

  Side makeSide(const SharedSnapshot& snapshot, Fault fault) const;
  QString spell(const Side& side, const Spot& spot) const;
  void paintSide(QPainter& painter, Side& side, const QRectF& box, bool isRight);

  FaultyProduct product_;
  Side right_, wrong_;
  std::vector<Spot> drawn_, differing_;
  std::optional<Spot> chosen_;
};

}  // namespace matlens::learn
