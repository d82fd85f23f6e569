#pragma once

#include <functional>

#include "engine/plan/frameworks.h"
#include "ui/scenes/scene.h"

namespace matlens {

/// A row for each dialect, with its answer and why it differs.
class FrameworksScene : public Scene {
 public:
  /// `own` is the problem's dialect. `select` is called when another row is picked.
  FrameworksScene(std::vector<DialectAnswer> answers, Dialect own, Dialect selected,
                  std::function<void(Dialect)> select);

  const DialectAnswer& selected() const { return answers_[selected_]; }

  void paint(QPainter& painter, const QRectF& bounds) override;
  double heightFor(double width) const override;
  QString description() const override;
  bool click(QPointF point) override;
  bool press(int key) override;

 private:
  void paintRow(QPainter& painter, const QRectF& box, const DialectAnswer& answer) const;
  void pick(Index row);

  std::vector<DialectAnswer> answers_;
  Dialect own_;
  Index selected_;
  std::function<void(Dialect)> select_;
  QRectF table_;
};

}  // namespace matlens
