#include "ui/learn/learn_view.h"

#include <QKeyEvent>

#include "engine/core/number_text.h"
#include "ui/learn/animation_activity.h"
#include "ui/learn/cell_editor.h"
#include "ui/learn/fault_activity.h"
#include "ui/learn/lesson_activity.h"
#include "ui/learn/quiz_activity.h"
#include "ui/learn/transport.h"

namespace matlens {

using namespace learn;

LearnView::LearnView(Document& document, Tabs& tabs)
    : TabView(document),
      exported_([this] {
        Slide alone = slide(true);
        if (!showsLesson()) alone.footer.clear();  // It speaks of keys and clicks.
        return alone;
      }),
      editor_(new CellEditor(document, playback_, *stage_)),
      transport_(new Transport(playback_)),
      lessons_(new LessonActivity(document, playback_, tabs)),
      faults_(new FaultActivity(document)) {
  stage_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
  setFocusProxy(stage_);
  blank_->hide();
  makeColumn(stage_, {}, 0, {blank_});
  makeLayout<QHBoxLayout>(topBar_, {20, 8, 16, 0}, 4);
  auto* quiz = new QuizActivity;
  addActivity(new AnimationActivity(document, playback_), "animation", tr("Animation"), Qt::Key_A);
  addActivity(lessons_, "lessons", tr("Lessons"), Qt::Key_L);
  addActivity(faults_, "break", tr("Break it"), Qt::Key_F);
  addActivity(quiz, "predict", tr("Predict the shape"), Qt::Key_P);
  addBars();
  makeColumn(this, {}, 0, {topBar_, banner_, {stage_, 1}, bottomBar_});

  connect(&playback_, &Playback::changed, this, &LearnView::showSlide);
  connect(lessons_, &LessonActivity::failed, banner_, &Banner::showError);
  connect(quiz, &QuizActivity::animationRequested, this, [this](const ProblemText& text) {
    this->document().edit(text, tr("Animate an exercise"));
    choose(activities_[0]);
    playback_.setPosition(0);
    playback_.play();
  });
  connect(lessons_, &Activity::changed, this, &LearnView::followProblem);
  followProblem();
  connect(&document, &Document::resultsChanged, this, &LearnView::showSlide);
  activity_ = activities_[0];
  activity_->show();
  buttons_->buttons()[0]->setChecked(true);
  stage_->emplace<SlideScene>([this] { return slide(presenting_); });
}

void LearnView::addActivity(Activity* activity, const QString& name, const QString& title,
                            Qt::Key key) {
  QToolButton* button =
      makeToolButton(name, title, QString("%1 (%2)").arg(title, QKeySequence(key).toString()));
  button->setCheckable(true);
  button->setProperty("role", "wide");
  buttons_->addButton(button, key);
  topBar_->layout()->addWidget(button);
  activities_.push_back(activity);
  connect(button, &QToolButton::clicked, this, [this, activity] { choose(activity); });
  connect(activity, &Activity::changed, banner_, &QWidget::hide);
  connect(activity, &Activity::changed, this, &LearnView::showSlide);
}

void LearnView::addBars() {
  QPushButton* present =
      makeButton("present", tr("Present"), [this] { emit presentRequested(); }, "primary");
  present->setToolTip(tr("Full screen, in large type (F11)"));
  auto& top = dynamic_cast<QBoxLayout&>(*topBar_->layout());
  top.addStretch(1);
  top.addWidget(present);

  QBoxLayout& bottom = *makeRow(bottomBar_, {20, 0, 16, 8}, 4, {});
  for (const int direction : {-1, 1}) {
    QToolButton* button = direction < 0 ? makeToolButton("previous", tr("‹ Back"), tr("Back (←)"))
                                        : makeToolButton("next", tr("Next ›"), tr("Next (→)"));
    button->setProperty("role", "wide");
    bottom.addWidget(button);
    connect(button, &QToolButton::clicked, this, [this, direction] {
      activity_->step(direction);
      if (focusWidget() == nullptr || !focusWidget()->hasFocus())
        stage_->setFocus(Qt::MouseFocusReason);
    });
  }
  bottom.addSpacing(6);
  bottom.addWidget(transport_, 1000);
  for (Activity* activity : activities_) {
    bottom.addWidget(activity, 1);
    activity->hide();
  }
}

void LearnView::choose(Activity* activity) {
  playback_.pause();
  activity_->leave();
  activity_->hide();
  activity_ = activity;
  activity_->show();
  buttons_->buttons()[std::ranges::find(activities_, activity) - activities_.begin()]->setChecked(
      true);
  stage_->setFocus(Qt::MouseFocusReason);
  rebuild();
}

/// A lesson shows other tabs, so this one must hear of a new problem after they have.
void LearnView::followProblem() {
  disconnect(&document(), &Document::problemChanged, this, nullptr);
  connect(&document(), &Document::problemChanged, this, &LearnView::invalidate);
}

void LearnView::rebuild() {
  // Unfinished text leaves the last good slide in place, dimmed.
  stage_->setEnabled(!document().inputError());
  if (document().snapshot()) activity_->refresh();
  showSlide();
}

Slide LearnView::slide(bool alone) {
  if (!document().snapshot() && activity_ != lessons_)
    return {.text = tr("Type two shapes, or open a lesson.")};
  Slide slide = activity_->slide();
  if (!alone) slide.problem.clear();
  if (showsKeys_)
    slide.footer =
        tr("→ next · ← back · Space play · A animation · L lessons · F faults · P predict · B "
           "blank · Ctrl+L shapes · Esc leave");
  return slide;
}

void LearnView::showSlide() {
  if (activity_ == nullptr) return;
  transport_->setVisible(activity_->animates());
  stage_->sceneChanged();
}

Picture LearnView::picture(double width) {
  return {
      {{&exported_, {{}, SlideScene::naturalSize * (width / SlideScene::naturalSize.width())}}}};
}

Result<void> LearnView::openLesson(const QString& nameOrPath) {
  MATLENS_CHECK(loadLesson(nameOrPath));
  catchUp();
  if (activity_ != lessons_) choose(lessons_);
  return lessons_->open(nameOrPath);
}

bool LearnView::showsLesson() const { return activity_ == lessons_ && lessons_->lesson(); }

bool LearnView::takeFile(const QString& path) {
  if (!isLessonFile(path)) return false;
  if (const Result<void> opened = openLesson(path); !opened) {
    catchUp();
    banner_->showError(qt(opened.error().message));
  }
  return true;
}

bool LearnView::demonstrate(const QString& topic) {
  if (topic.isEmpty()) return true;
  if (const int step = topic.toInt();
      step > 0 && showsLesson() && step <= std::ssize(lessons_->lesson()->steps)) {
    lessons_->goTo(step - 1, false);
    return true;
  }
  if (const Result<AnimationPhase> phase =
          parseChoice<AnimationPhase>(topic.toStdString(), phaseNames)) {
    choose(activities_[0]);
    playback_.seek(*phase);
    return true;
  }
  const QString fault = topic.section(':', 1);
  for (QAbstractButton* button : buttons_->buttons()) {
    if (button->objectName() != topic.section(':', 0, 0)) continue;
    button->click();
    return fault.isEmpty() || (activity_ == faults_ && faults_->choose(fault));
  }
  return false;
}

void LearnView::setPresenting(bool presenting) {
  presenting_ = showsKeys_ = presenting;
  topBar_->setVisible(!presenting);
  bottomBar_->setVisible(!presenting);
  blank_->hide();
  stage_->setFocus(Qt::MouseFocusReason);
  showSlide();
}

bool LearnView::press(int key) {
  // Clickers send Page Down and Page Up or the arrows, and B or a full stop to blank the screen.
  const bool blanks = presenting_ && (key == Qt::Key_B || key == Qt::Key_Period);
  if (blanks || blank_->isVisible()) {
    blank_->setVisible(!blank_->isVisible());
    return true;
  }
  if (activity_->press(key)) return true;
  if (QAbstractButton* button = buttons_->button(key)) {
    button->click();
  } else if (key == Qt::Key_Space && activity_->animates()) {
    playback_.isPlaying() ? playback_.pause() : playback_.play();
  } else if (QList{Qt::Key_Right, Qt::Key_Down, Qt::Key_PageDown, Qt::Key_Space, Qt::Key_Return,
                   Qt::Key_Enter}
                 .contains(key)) {
    activity_->step(1);
  } else if (QList{Qt::Key_Left, Qt::Key_Up, Qt::Key_PageUp, Qt::Key_Backspace}.contains(key)) {
    activity_->step(-1);
  } else if ((key == Qt::Key_E || key == Qt::Key_F2) && slide(false).body == playback_.scene()) {
    editor_->openFirst();
  } else {
    return false;
  }
  return true;
}

void LearnView::keyPressEvent(QKeyEvent* event) {
  const bool plain = !event->modifiers().testAnyFlags(Qt::ControlModifier | Qt::AltModifier);
  event->setAccepted(plain && press(event->key()));
  if (event->isAccepted() && std::exchange(showsKeys_, false)) showSlide();
}

void LearnView::hideEvent(QHideEvent* event) {
  if (!event->spontaneous() && playback_.isPlaying()) playback_.finish();
}

TabView& workerOf(TabView& view) {
  auto* learn = qobject_cast<LearnView*>(&view);
  return learn != nullptr && learn->lessons().shownTab() != nullptr ? *learn->lessons().shownTab()
                                                                    : view;
}

}  // namespace matlens
