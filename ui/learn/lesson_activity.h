#pragma once

#include <QFileSystemWatcher>

#include "ui/learn/activity.h"
#include "ui/learn/card_scene.h"
#include "ui/learn/lesson.h"

namespace matlens {
class Tabs;
class TabView;
}  // namespace matlens

namespace matlens::learn {

class Playback;

/// The list of lessons, and the steps of the one that is open. Each step sets the problem.
class LessonActivity : public Activity {
  Q_OBJECT

 public:
  LessonActivity(Document& document, Playback& playback, Tabs& tabs);

  /// As `loadLesson`. A lesson from a file opens again whenever the file changes.
  Result<void> open(const QString& nameOrPath, int step = 0);
  const std::optional<Lesson>& lesson() const { return lesson_; }
  void goTo(int step, bool animated);
  /// The tab whose picture this step shows, if any.
  TabView* shownTab() const { return tab_; }

  void refresh() override;
  Slide slide() override;
  void step(int direction) override;
  bool press(int key) override;
  bool animates() const override;
  void leave() override;

 signals:
  void failed(const QString& message);

 private:
  const LessonStep& current() const { return lesson_->steps[step_]; }
  void addControls();
  void report(const Result<void>& result);
  void showList(int highlighted);
  std::unique_ptr<Scene> makeScene();
  std::unique_ptr<Scene> makeTabScene();
  Result<void> saveCopy(const QString& path);

  Document& document_;
  Playback& playback_;
  Tabs& tabs_;
  std::optional<Lesson> lesson_;
  int step_ = 0;
  Slide slide_;
  std::unique_ptr<Scene> scene_;  ///< Null where the step shows the playback.
  TabView* tab_ = nullptr;
  CardScene list_;
  int highlighted_ = 0;
  QPushButton* back_;
  QFileSystemWatcher watcher_;
};

}  // namespace matlens::learn
