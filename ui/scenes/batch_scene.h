#pragma once

#include <functional>

#include "engine/plan/trace.h"
#include "ui/base/snapshot.h"
#include "ui/scenes/scene.h"

namespace matlens {

/// The batch items of A, Out and B in three rows, with lines to those that feed the chosen item.
class BatchScene : public Scene {
 public:
  /// The problem must have at least one batch item.
  BatchScene(SharedSnapshot snapshot, Index item, std::function<void(Index)> choose);

  void setItem(Index item) { item_ = item; }

  void paint(QPainter& painter, const QRectF& bounds) override;
  double heightFor(double width) const override;
  QString description() const override;
  bool click(QPointF point) override;

 private:
  using Chips = std::map<Index, QRectF>;
  Chips paintRow(QPainter& painter, const QRectF& row, Matrix matrix, const QString& name) const;

  SharedSnapshot snapshot_;
  Index item_;
  std::function<void(Index)> choose_;
  Chips outChips_;
};

}  // namespace matlens
