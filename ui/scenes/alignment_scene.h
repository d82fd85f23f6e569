#pragma once

#include "ui/base/snapshot.h"
#include "ui/scenes/scene.h"

namespace matlens {

/// The axes of A, B and Out as a table, with stretched and clashing axes marked. The table turns on
/// its side when it has too many axes for the width.
class AlignmentScene : public Scene {
 public:
  explicit AlignmentScene(SharedSnapshot snapshot);

  void paint(QPainter& painter, const QRectF& bounds) override;
  double heightFor(double width) const override;
  QString description() const override;

 private:
  bool fitsAcross(double width) const;
  void paintAcross(QPainter& painter, const QRectF& area) const;
  void paintDown(QPainter& painter, const QRectF& area) const;

  SharedSnapshot snapshot_;
  std::vector<std::ranges::range_value_t<decltype(alignedTensors)>> tensors_;
  std::vector<double> widths_;  ///< What each axis needs.
  double chipHeight_ = 26;
};

}  // namespace matlens
