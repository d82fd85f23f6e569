#include "ui/learn/quiz_activity.h"

#include "engine/plan/explain.h"
#include "ui/scenes/alignment_scene.h"
#include "ui/scenes/draw.h"

namespace matlens::learn {

QuizActivity::QuizActivity()
    : random_(std::random_device()()), choices_(2, 20, [this](int choice) { answer(choice); }) {
  topic_->addItems(
      {tr("All kinds in turn"), tr("Matrices"), tr("Vectors"), tr("Broadcasting"), tr("Heads")});
  addControl(topic_);
  addControl(makeButton("animateExercise", tr("Animate this one"),
                        [this] { emit animationRequested(exercise_.text); }));
  connect(topic_, &QComboBox::currentIndexChanged, this, &QuizActivity::next);
  next();
}

void QuizActivity::next() {
  const int topic = topic_->currentIndex() > 0 ? topic_->currentIndex() - 1 : posed_ % topicCount;
  exercise_ = makeExercise(static_cast<Topic>(topic), random_);
  ++posed_;
  revealed_ = false;
  choice_.reset();
  showChoices();
}

void QuizActivity::answer(std::optional<int> choice) {
  if (std::exchange(revealed_, true)) return;
  choice_ = choice;
  answered_ += choice ? 1 : 0;
  right_ += choice == exercise_.answer ? 1 : 0;
  showChoices();
}

void QuizActivity::showChoices() {
  std::vector<CardScene::Card> cards;
  for (const Shape& shape : exercise_.shapes)
    cards.push_back({shape.empty() ? tr("[], a scalar") : qt(formatShape(shape))});
  cards.push_back({tr("They do not multiply")});
  if (choice_) cards[*choice_].mark = CardScene::Mark::Wrong;
  if (revealed_) cards[exercise_.answer].mark = CardScene::Mark::Right;
  choices_.setCards(cards);
  emit changed();
}

void QuizActivity::step(int direction) {
  if (direction > 0) return revealed_ ? next() : answer(std::nullopt);
  if (choice_) return;  // An answer that was given stands.
  revealed_ = false;
  showChoices();
}

bool QuizActivity::press(int key) {
  const int choice = key - Qt::Key_1;
  if (choice < 0 || choice > std::ssize(exercise_.shapes)) return false;
  answer(choice);
  return true;
}

QString QuizActivity::question() const {
  const Snapshot& snapshot = *exercise_.snapshot;
  return qt(headline(snapshot.problem, revealed_ ? snapshot.inference.plan : Failure(Error())));
}

QString QuizActivity::explanation() const {
  const Inference& inference = exercise_.snapshot->inference;
  QStringList sentences;
  if (choice_) sentences.append(choice_ == exercise_.answer ? tr("Right.") : tr("Not quite."));
  for (const Step& step : inference.steps) sentences.append(qt(step.text));
  if (!inference.plan) sentences.append(qt(inference.plan.error().message));
  return sentences.join(' ');
}

Slide QuizActivity::slide() {
  const Problem& problem = exercise_.snapshot->problem;
  const QString heads =
      problem.kvHeads
          ? tr(" with %1 heads and %2 key/value heads").arg(problem.heads).arg(*problem.kvHeads)
      : problem.heads > 1 ? tr(" with %1 heads").arg(problem.heads)
                          : "";
  const QString score = answered_ > 0 ? tr("%1 of %2 right. ").arg(right_).arg(answered_) : "";
  return {.title = tr("Predict the shape") + heads,
          .body = this,
          .text = revealed_ ? explanation()
                            : tr("What is the shape of Out, by NumPy's rules? A raised T "
                                 "transposes the last two axes."),
          .footer = score + (revealed_ ? tr("→ gives the next exercise.")
                                       : tr("Click an answer or press its number. → reveals it."))};
}

void QuizActivity::paint(QPainter& painter, const QRectF& bounds) {
  constexpr double questionHeight = 76;
  drawLine(painter, {bounds.topLeft(), QSizeF(bounds.width(), questionHeight)}, question(),
           textFont(36, QFont::DemiBold), theme().text, Qt::AlignHCenter);
  QRectF area = bounds.adjusted(0, questionHeight + 8, 0, 0);
  area.setHeight(std::min(area.height(), 210.0));
  if (!revealed_)
    return choices_.paint(painter, area.adjusted(area.width() * 0.15, 0, -area.width() * 0.15, 0));
  choices_.paint(painter, area.adjusted(0, 0, -area.width() * 0.4, 0));
  AlignmentScene axes(exercise_.snapshot);
  FittedScene fitted([&](double) { return pictureOf(&axes, 300); });
  fitted.paint(painter, area.adjusted(area.width() * 0.63, 0, 0, 0));
}

QString QuizActivity::description() const { return question() + " " + choices_.description(); }

}  // namespace matlens::learn
