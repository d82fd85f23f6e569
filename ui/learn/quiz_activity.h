#pragma once

#include "ui/learn/activity.h"
#include "ui/learn/card_scene.h"
#include "ui/learn/exercise.h"

namespace matlens::learn {

/// Predict the shape: exercises without end, each with an explained answer.
class QuizActivity : public Activity, private Scene {
  Q_OBJECT

 public:
  QuizActivity();

  const Exercise& exercise() const { return exercise_; }

  void refresh() override {}
  Slide slide() override;
  void step(int direction) override;
  bool press(int key) override;

 signals:
  void animationRequested(const matlens::ProblemText& text);

 private:
  void next();
  /// Without a choice, it only reveals the answer.
  void answer(std::optional<int> choice);
  void showChoices();
  QString question() const;
  QString explanation() const;

  void paint(QPainter& painter, const QRectF& bounds) override;
  QString description() const override;
  bool hover(std::optional<QPointF> point) override { return choices_.hover(point); }
  bool click(QPointF point) override { return choices_.click(point); }

  std::mt19937 random_;
  QComboBox* topic_ = makeComboBox("topic", tr("Kind of exercise"));
  Exercise exercise_;
  CardScene choices_;
  bool revealed_ = false;
  std::optional<int> choice_;
  int posed_ = 0, answered_ = 0, right_ = 0;
};

}  // namespace matlens::learn
