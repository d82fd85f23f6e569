#include "ui/learn/lesson_activity.h"

#include <QFileDialog>
#include <QMenu>

#include "ui/learn/animation/fault_scene.h"
#include "ui/learn/lesson_facts.h"
#include "ui/learn/playback.h"
#include "ui/scenes/alignment_scene.h"
#include "ui/scenes/picture_file.h"
#include "ui/scenes/product_scene.h"
#include "ui/widgets/tabs.h"

namespace matlens::learn {
namespace {

constexpr int lessonsPerRow = 3;

}  // namespace

LessonActivity::LessonActivity(Document& document, Playback& playback, Tabs& tabs)
    : document_(document),
      playback_(playback),
      tabs_(tabs),
      list_(lessonsPerRow, 16, [this](int lesson) { report(open(lessons()[lesson].name)); }),
      back_(makeButton("allLessons", tr("All lessons"), [this] { showList(highlighted_); })) {
  addControls();
  showList(0);
  // An editor may take several steps to save a file.
  connect(&watcher_, &QFileSystemWatcher::fileChanged, this, [this](const QString& path) {
    QTimer::singleShot(150, this, [this, path] {
      if (!lesson_ || lesson_->path != path) return;
      watcher_.addPath(path);
      if (isVisible()) report(open(path, step_));
    });
  });
}

void LessonActivity::addControls() {
  auto* files = new QPushButton(tr("Your own…"));
  auto* menu = new QMenu(files);
  files->setMenu(menu);
  const QString filter = tr("Lessons (*.json)");
  menu->addAction(tr("&Open a lesson file…"), this, [this, filter] {
    const QString path = QFileDialog::getOpenFileName(this, tr("Open a lesson"), {}, filter);
    if (!path.isEmpty()) report(open(path));
  });
  menu->addAction(tr("&Copy this lesson to edit it…"), this, [this, filter] {
    const QString name = (lesson_ ? *lesson_ : lessons()[highlighted_]).name;
    const QString path =
        QFileDialog::getSaveFileName(this, tr("Copy the lesson"), name + ".json", filter);
    if (!path.isEmpty()) report(saveCopy(path));
  });
  addControl(back_);
  addControl(files);
}

void LessonActivity::report(const Result<void>& result) {
  if (!result) emit failed(qt(result.error().message));
}

Result<void> LessonActivity::saveCopy(const QString& path) {
  QFile original((lesson_ ? *lesson_ : lessons()[highlighted_]).path);
  if (!original.open(QFile::ReadOnly)) return refuse(original.errorString(), ErrorCode::BadFile);
  MATLENS_CHECK(saveBytes(path, original.readAll()));
  return open(path, step_);
}

Result<void> LessonActivity::open(const QString& nameOrPath, int step) {
  MATLENS_TRY(Lesson lesson, loadLesson(nameOrPath));
  for (const LessonStep& each : lesson.steps) {
    if (!each.showsTab()) continue;
    MATLENS_TRY(const int tab, tabs_.find(each.show.section(':', 0, 0)));
    if (tabs_.name(tab) == "learn")
      return refuse(tr("A lesson cannot show the Learn tab."), ErrorCode::BadFile);
  }
  const auto builtIn = std::ranges::find(lessons(), lesson.path, &Lesson::path);
  if (builtIn == lessons().end()) {
    watcher_.addPath(lesson.path);
  } else {
    highlighted_ = static_cast<int>(builtIn - lessons().begin());
  }
  lesson_ = std::move(lesson);
  step_ = 0;
  back_->show();
  goTo(std::min(step, static_cast<int>(lesson_->steps.size()) - 1), true);
  return {};
}

void LessonActivity::showList(int highlighted) {
  leave();
  lesson_.reset();
  step_ = 0;
  const auto count = static_cast<int>(lessons().size());
  highlighted_ = (highlighted + count) % count;
  std::vector<CardScene::Card> cards;
  for (const Lesson& lesson : lessons()) cards.push_back({lesson.title, lesson.summary});
  cards[highlighted_].mark = CardScene::Mark::Current;
  list_.setCards(cards);
  back_->hide();
  emit changed();
}

void LessonActivity::goTo(int step, bool animated) {
  step_ = step;
  document_.edit(current().problem, lesson_->title);
  refresh();
  if (animated && animates() && !playback_.reducedMotion()) playback_.play();
}

void LessonActivity::leave() {
  playback_.pause();
  if (tab_ == nullptr) return;
  disconnect(tab_, nullptr, this, nullptr);
  if (!tab_->isVisible()) tab_->cancel();
  tab_ = nullptr;
}

void LessonActivity::refresh() {
  if (!lesson_) return;
  leave();
  const Snapshot& snapshot = *document_.snapshot();
  const bool edited = document_.text() != current().problem;
  const auto filled = [&](const QString& text) {
    return withFacts(text, snapshot)
        .value_or(tr("This step does not fit the problem as it is now."));
  };
  slide_ = {.title = filled(current().title),
            .text = filled(current().text),
            .footer = edited ? tr("You have changed this step's problem. R brings it back.")
                             : lesson_->title,
            .problem = snapshot.headline(),
            .step = step_,
            .steps = static_cast<int>(lesson_->steps.size())};
  scene_ = makeScene();
  if (!scene_) {
    playback_.load(document_.snapshot());
    if (playback_.animation() != nullptr) playback_.animation()->point(current().pointer);
    playback_.limitTo(current().from, current().phase);
    playback_.seek(current().phase);
  }
  emit changed();
}

std::unique_ptr<Scene> LessonActivity::makeScene() {
  const SharedSnapshot& snapshot = document_.snapshot();
  if (current().showsTab()) return makeTabScene();
  if (current().show == "cells" && snapshot->plan() != nullptr)
    return std::make_unique<ProductScene>(snapshot, 0);
  if (current().show == "axes") {
    return std::make_unique<FittedScene>(
        [axes = std::make_shared<AlignmentScene>(snapshot)](double width) {
          return pictureOf(axes.get(), width / FittedScene::largestScale);
        });
  }
  if (current().show != "fault") return nullptr;
  const std::vector<Fault> faults = commonFaults(*snapshot);
  const size_t index = findFault(faults, current().fault);
  return index < faults.size() ? std::make_unique<FaultScene>(snapshot, faults[index]) : nullptr;
}

std::unique_ptr<Scene> LessonActivity::makeTabScene() {
  const Result<int> tab = tabs_.demonstrate(current().show);
  if (!tab)
    return std::make_unique<FittedScene>([](double) { return Picture(); },
                                         [tab] { return qt(tab.error().message); });
  tab_ = &tabs_.view(*tab);
  connect(tab_, &TabView::busyChanged, this, &Activity::changed);
  const auto picture = [view = tab_, wanted = current().parts](double width) {
    const Picture whole = view->isBusy() ? Picture() : view->picture(width);
    Picture chosen;
    for (int part = 0; part < std::ssize(whole.parts); ++part) {
      if (wanted.empty() || std::ranges::count(wanted, part) > 0)
        chosen.parts.push_back(whole.parts[part]);
    }
    return chosen;
  };
  return std::make_unique<FittedScene>(picture, [view = tab_] {
    return view->isBusy() ? tr("Measuring on this machine…")
                          : tr("There is nothing to show. R tries again.");
  });
}

Slide LessonActivity::slide() {
  if (!lesson_)
    return {.title = tr("Lessons"),
            .body = &list_,
            .footer = tr("Click a lesson, or choose with ↑ and ↓ and open it with →.")};
  slide_.body = scene_ ? scene_.get() : playback_.scene();
  return slide_;
}

bool LessonActivity::animates() const {
  return lesson_ && !scene_ && playback_.animation() != nullptr &&
         current().phase != AnimationPhase::Operands;
}

void LessonActivity::step(int direction) {
  if (!lesson_)
    return direction > 0 ? report(open(lessons()[highlighted_].name)) : showList(highlighted_ - 1);
  if (direction > 0 && playback_.isPlaying()) return playback_.finish();
  const int next = step_ + direction;
  if (next >= 0 && next < std::ssize(lesson_->steps)) return goTo(next, direction > 0);
  showList(highlighted_ + (direction > 0 ? 1 : 0));
}

bool LessonActivity::press(int key) {
  if (lesson_ && key == Qt::Key_R) {
    goTo(step_, true);
  } else if (!lesson_ && (key == Qt::Key_Up || key == Qt::Key_Down)) {
    showList(highlighted_ + (key == Qt::Key_Down ? 1 : -1));
  } else {
    return false;
  }
  return true;
}

}  // namespace matlens::learn
