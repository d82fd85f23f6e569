#pragma once

#include <functional>

#include "ui/scenes/scene.h"

namespace matlens::learn {

/// A grid of numbered cards to choose from.
class CardScene : public Scene {
 public:
  enum class Mark { None, Current, Right, Wrong };
  struct Card {
    QString title, detail;
    Mark mark = Mark::None;
  };

  CardScene(int perRow, int titlePixels, std::function<void(int)> choose)
      : perRow_(perRow), titlePixels_(titlePixels), choose_(std::move(choose)) {}

  void setCards(std::vector<Card> cards) { cards_ = std::move(cards); }
  QRectF rectOf(int card) const;

  void paint(QPainter& painter, const QRectF& bounds) override;
  QString description() const override;
  bool hover(std::optional<QPointF> point) override;
  bool click(QPointF point) override;

 private:
  std::optional<int> cardAt(QPointF point) const;

  int perRow_, titlePixels_;
  std::function<void(int)> choose_;
  std::vector<Card> cards_;
  std::optional<int> hovered_;
  QRectF bounds_;
};

}  // namespace matlens::learn
