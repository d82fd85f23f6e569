#pragma once

#include <functional>

#include "engine/plan/memory_layout.h"
#include "ui/base/snapshot.h"
#include "ui/scenes/scene.h"

namespace matlens {

/// For A, B and Out: the matrix, its tensor's whole memory, and a close-up of the selection there.
class MemoryScene : public Scene {
 public:
  /// The plan must have memory. `cell` is brought within its matrix.
  MemoryScene(SharedSnapshot snapshot, Index item, Cell cell, Part part,
              std::function<void(Cell)> selected);

  void paint(QPainter& painter, const QRectF& bounds) override;
  double heightFor(double /*width*/) const override { return 420; }
  QString description() const override;
  bool click(QPointF point) override;
  bool drag(QPointF origin, QPointF step) override;
  bool press(int key) override;

  QRectF matrixBox(Matrix matrix) const { return matrixBoxes_[static_cast<size_t>(matrix)]; }

 private:
  /// The offsets that the close-up had room for, and where on the page it ends.
  struct Shown {
    Index begin, end;
    double right;
  };

  void select(Cell cell);
  QColor colourOf(const TensorLayout& tensor, double strength) const;
  void paintTensor(QPainter& painter, const QRectF& bounds, const TensorLayout& tensor);
  void paintMatrix(QPainter& painter, const QRectF& room, const TensorLayout& tensor);
  void paintWhole(QPainter& painter, const QRectF& strip, const TensorLayout& tensor) const;
  Shown paintCloseUp(QPainter& painter, const QRectF& strip, const TensorLayout& tensor) const;

  SharedSnapshot snapshot_;
  const Plan& plan_;
  Index item_;
  Cell cell_;
  Part part_;
  std::function<void(Cell)> selected_;
  std::array<TensorLayout, 3> tensors_;
  std::array<QRectF, 3> matrixBoxes_;
  QPointF dragOrigin_, dragPoint_;
};

}  // namespace matlens
