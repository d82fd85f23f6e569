#pragma once

#include <functional>

#include "engine/plan/inference.h"
#include "engine/verify/verdict.h"
#include "ui/scenes/scene.h"

namespace matlens {

/// The worst error of each batch item (across) and head (down). A click goes to that element.
class ItemErrorsChart : public Scene {
 public:
  /// `levels` has one entry for each element of Out, and outlives the chart.
  ItemErrorsChart(const ErrorLevel* levels, const Plan& plan,
                  std::function<void(Index element)> goTo);

  void setItem(Index item) { item_ = item; }

  void paint(QPainter& painter, const QRectF& bounds) override;
  QString description() const override;
  bool hover(std::optional<QPointF> point) override;
  bool click(QPointF point) override;

 private:
  Index across() const { return std::ssize(rowEdges_) - 1; }
  Index down() const { return std::ssize(columnEdges_) - 1; }
  std::optional<Index> blockAt(QPointF point) const;
  QRectF rectOf(Index block) const;
  QString describe(Index block) const;

  const ErrorLevel* levels_;
  Plan plan_;
  std::function<void(Index)> goTo_;
  /// Blocks of whole items and heads, in Out seen as one tall matrix.
  std::vector<Index> rowEdges_, columnEdges_;
  std::vector<ErrorLevel> worst_;
  Index item_ = 0;
  QRectF plot_;
  std::optional<Index> hovered_;
};

}  // namespace matlens
