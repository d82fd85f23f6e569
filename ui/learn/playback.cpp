#include "ui/learn/playback.h"

#include <QSettings>
#include <cmath>

#include "ui/scenes/clash_scene.h"
#include "ui/scenes/product_scene.h"

namespace matlens::learn {
namespace {

constexpr const char* reducedMotionKey = "reducedMotion";

}  // namespace

Playback::Playback() : reducedMotion_(QSettings().value(reducedMotionKey).toBool()) {
  frames_.setTimerType(Qt::PreciseTimer);
  frames_.setInterval(16);  // 60 frames a second.
  connect(&frames_, &QTimer::timeout, this, [this] {
    const double time = time_ + speed_ * static_cast<double>(sinceFrame_.restart()) / 1000;
    time < target_ ? show(time) : finish();
  });
}

void Playback::load(const SharedSnapshot& snapshot) {
  if (std::exchange(snapshot_, snapshot) != snapshot) {
    if (TileSet::canShow(*snapshot)) {
      scene_ = std::make_unique<AnimationScene>(
          snapshot, [this](const Spot& spot) { emit cellClicked(spot); });
    } else if (snapshot->plan() != nullptr) {
      scene_ = std::make_unique<ProductScene>(snapshot, 0);
    } else {
      scene_ = std::make_unique<ClashScene>(snapshot);
    }
  }
  if (animation() != nullptr) animation()->point({});
  limitTo(AnimationPhase::Operands, AnimationPhase::Result);
  seek(phase_);
}

void Playback::limitTo(AnimationPhase first, AnimationPhase last) {
  first_ = last_ = 0;
  if (animation() == nullptr) return;
  const Storyboard& board = animation()->storyboard();
  first_ = board.chapters()[board.chapterOf(first)].start;
  last_ = board.chapters()[board.chapterOf(last)].rest;
}

void Playback::seek(AnimationPhase phase) {
  const AnimationScene* scene = animation();
  target_ = scene != nullptr
                ? scene->storyboard().chapters()[scene->storyboard().chapterOf(phase)].rest
                : 0;
  finish();
  phase_ = phase;  // Even if this problem lacks it: the next may have it again.
}

double Playback::position() const {
  return last_ > first_ ? (time_ - first_) / (last_ - first_) : 0;
}

void Playback::setPosition(double position) {
  target_ = std::lerp(first_, last_, position);
  finish();
}

void Playback::play() {
  if (time_ >= last_) time_ = first_;
  playTo(last_);
}

void Playback::pause() {
  target_ = time_;
  finish();
}

void Playback::finish() {
  frames_.stop();
  show(target_);
}

void Playback::step(int direction) {
  if (animation() == nullptr) return;
  const std::vector<Chapter>& chapters = animation()->storyboard().chapters();
  const int now = animation()->storyboard().chapterAt(time_);
  if (direction < 0) return seek(chapters[std::max(now - 1, 0)].phase);
  if (time_ < chapters[now].rest && !reducedMotion_)
    return isPlaying() ? seek(chapters[now].phase) : playTo(chapters[now].rest);
  if (now + 1 == std::ssize(chapters)) return;
  if (reducedMotion_) return seek(chapters[now + 1].phase);
  time_ = chapters[now + 1].start;
  playTo(chapters[now + 1].rest);
}

void Playback::setReducedMotion(bool reduced) {
  QSettings().setValue(reducedMotionKey, reducedMotion_ = reduced);
  show(time_);
}

void Playback::playTo(double target) {
  target_ = target;
  sinceFrame_.start();
  frames_.start();
  show(time_);
}

void Playback::show(double time) {
  time_ = time;
  if (AnimationScene* scene = animation()) {
    const Chapter& chapter = scene->storyboard().chapters()[scene->storyboard().chapterAt(time)];
    phase_ = chapter.phase;
    scene->setTime(reducedMotion_ ? chapter.rest : time);
  }
  emit changed();
}

}  // namespace matlens::learn
