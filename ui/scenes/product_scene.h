#pragma once

#include "engine/plan/preview.h"
#include "ui/base/snapshot.h"
#include "ui/scenes/matrix_painter.h"
#include "ui/scenes/scene.h"

namespace matlens {

/// One batch item of A, B and Out with their heads coloured, and the sum behind the current cell.
class ProductScene : public Scene {
 public:
  /// The shapes must multiply.
  ProductScene(SharedSnapshot snapshot, Index item);

  void setItem(Index item);
  const Grid& grid(Matrix matrix) const { return panel(matrix).grid; }

  void paint(QPainter& painter, const QRectF& bounds) override;
  QString description() const override;
  bool hover(std::optional<QPointF> point) override;
  bool click(QPointF point) override;
  bool drag(QPointF origin, QPointF step) override;
  bool zoom(std::optional<QPointF> point, double factor) override;
  bool press(int key) override;

 private:
  struct Panel {
    Matrix matrix = Matrix::A;
    Grid grid;
    std::optional<Region> fetched;  ///< The cells that `values` holds.
    std::vector<Value> values;
  };
  struct Caption {
    QString formula;
    QString working;
  };

  Panel& panel(Matrix matrix) { return panels_[static_cast<size_t>(matrix)]; }
  const Panel& panel(Matrix matrix) const { return panels_[static_cast<size_t>(matrix)]; }
  std::optional<Cell> current() const { return hovered_ ? hovered_ : selected_; }
  std::optional<Cell> cellAt(QPointF point) const;
  void revealPartners(const Cell& cell);
  MatrixPainter::Labels labels(Matrix matrix) const;
  std::vector<Region> litRegions(Matrix matrix) const;
  void paintOperators(QPainter& painter) const;
  Caption caption(qsizetype room) const;
  QString spellSum(const Cell& cell, qsizetype room) const;

  SharedSnapshot snapshot_;
  const Plan& plan_;
  Preview preview_;
  Index item_;
  double aspect_;
  std::array<Panel, 3> panels_;
  std::optional<Cell> selected_, hovered_;
};

}  // namespace matlens
