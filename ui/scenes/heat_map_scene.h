#pragma once

#include "engine/verify/verify.h"
#include "ui/base/snapshot.h"
#include "ui/base/theme.h"
#include "ui/scenes/grid.h"
#include "ui/scenes/scene.h"

namespace matlens {

/// The result, the reference and their difference for one batch item, zoomed and panned together.
/// Where a pixel covers many elements it shows the worst, and wrong ones get a ring.
class HeatMapScene : public Scene {
 public:
  /// The results must have error maps and at least one element.
  HeatMapScene(SharedResults results, const Plan& plan);

  void setRun(size_t run);
  void setItem(Index item);
  /// Shows result minus reference instead of its share of the allowance.
  void setSignedDifference(bool shown);
  /// Selects an element of the current item, and with `closeUp` zooms in on it.
  void select(Index element, bool closeUp);
  const Grid& grid() const { return grid_; }

  void paint(QPainter& painter, const QRectF& bounds) override;
  QString description() const override;
  bool hover(std::optional<QPointF> point) override;
  bool click(QPointF point) override;
  bool drag(QPointF origin, QPointF step) override;
  bool zoom(std::optional<QPointF> point, double factor) override;
  bool press(int key) override;

 private:
  enum Map { ResultMap, ReferenceMap, DifferenceMap };

  /// The view reduced to at most one bin per two pixels.
  struct Bins {
    std::vector<Index> rowEdges, columnEdges;
    std::array<std::vector<Value>, 3> values;
    std::vector<ErrorLevel> levels;
    double valueScale = 0, differenceScale = 0;
    std::array<QImage, 3> images;

    Region region(Index bin) const;
  };

  Index elementAt(Index row, Index column) const;
  /// The same place in the first map, which is where the grid lies.
  QPointF inFirstMap(QPointF point) const;
  void refresh();
  QColor colourOf(Map map, Index bin) const;
  QImage render(Map map, double pixelRatio) const;
  void paintMap(QPainter& painter, Map map);
  void outlineErrors(QPainter& painter) const;
  void paintLegend(QPainter& painter, Map map) const;
  std::pair<QString, QString> readout() const;

  SharedResults results_;
  const ErrorMaps& maps_;
  size_t run_ = 0;
  Index item_ = 0;
  bool signedDifference_ = false;
  Grid grid_;
  double pitch_ = 1;  ///< From one map to the next.
  Cell selected_;
  std::optional<Cell> hovered_;
  Bins bins_;
  QRectF binsFor_;  ///< Where the first visible cell lay when the bins were made.
  const Theme* imageTheme_ = nullptr;
};

}  // namespace matlens
