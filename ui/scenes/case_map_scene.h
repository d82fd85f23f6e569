#pragma once

#include <functional>

#include "engine/sweep/sweep.h"
#include "ui/scenes/scene.h"

namespace matlens {

/// A square for each case of a sweep, in rows by kind, marked with its verdict.
class CaseMapScene : public Scene {
 public:
  /// `outcomes` are those of the first cases, and may grow. `selected` hears of the user's choice.
  CaseMapScene(const std::vector<Case>& cases, const std::vector<Outcome>& outcomes,
               std::function<void(size_t)> selected);

  void paint(QPainter& painter, const QRectF& bounds) override;
  double heightFor(double width) const override;
  QString description() const override;
  bool hover(std::optional<QPointF> point) override;
  bool click(QPointF point) override;
  bool press(int key) override;

  void clearSelection() { selection_.reset(); }
  /// Where the last paint put a case.
  QRectF boxOf(size_t index) const { return boxes_.at(index); }

 private:
  struct Row {
    std::string_view kind;
    std::vector<size_t> cases;
  };

  const Outcome* outcomeOf(size_t index) const;
  QString describe(size_t index) const;
  std::optional<size_t> caseAt(QPointF point) const;
  bool select(std::optional<size_t> index);
  void paintFooter(QPainter& painter, const QRectF& box) const;

  const std::vector<Case>& cases_;
  const std::vector<Outcome>& outcomes_;
  std::function<void(size_t)> selected_;
  std::vector<Row> rows_;
  std::vector<QRectF> boxes_;
  std::optional<size_t> selection_, hovered_;
};

}  // namespace matlens
