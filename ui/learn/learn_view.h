#pragma once

#include "ui/learn/playback.h"
#include "ui/learn/slide_scene.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/tab_view.h"

namespace matlens {

class Tabs;

namespace learn {
class Activity;
class CellEditor;
class FaultActivity;
class LessonActivity;
}  // namespace learn

/// The animation, the lessons, Break it and the exercises, each as slides on one stage.
class LearnView : public TabView {
  Q_OBJECT

 public:
  /// Lessons show the pictures of the other `tabs`.
  LearnView(Document& document, Tabs& tabs);

  Picture picture(double width) override;
  SceneView* canvas() override { return stage_; }
  bool takeFile(const QString& path) override;
  /// The topics: an activity's name, a phase, "break:FAULT", or the number of a lesson's step.
  bool demonstrate(const QString& topic) override;

  Result<void> openLesson(const QString& nameOrPath);
  bool showsLesson() const;
  learn::LessonActivity& lessons() const { return *lessons_; }
  learn::Playback& playback() { return playback_; }
  /// Leaves only the slide in view.
  void setPresenting(bool presenting);

 signals:
  void presentRequested();

 protected:
  void rebuild() override;
  void keyPressEvent(QKeyEvent* event) override;
  void hideEvent(QHideEvent* event) override;

 private:
  void addActivity(learn::Activity* activity, const QString& name, const QString& title,
                   Qt::Key key);
  void addBars();
  void choose(learn::Activity* activity);
  learn::Slide slide(bool alone);
  void showSlide();
  void followProblem();
  bool press(int key);

  learn::Playback playback_;
  SceneView* stage_ =
      new SceneView("stage", tr("The slide. Right and left arrows step."), Qt::StrongFocus);
  learn::SlideScene exported_;
  learn::CellEditor* editor_;
  Banner* banner_ = new Banner("lessonError");
  QWidget* blank_ = named("blank", new QWidget);
  QWidget* topBar_ = new QWidget;
  QWidget* bottomBar_ = new QWidget;
  QWidget* transport_;
  QButtonGroup* buttons_ = new QButtonGroup(this);
  learn::LessonActivity* lessons_;
  learn::FaultActivity* faults_;
  std::vector<learn::Activity*> activities_;
  learn::Activity* activity_ = nullptr;
  bool presenting_ = false;
  bool showsKeys_ = false;
};

/// The view whose work `view` is waiting for: itself, or the tab that its lesson shows.
TabView& workerOf(TabView& view);

}  // namespace matlens
