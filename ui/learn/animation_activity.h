#pragma once

#include "ui/learn/activity.h"
#include "ui/learn/playback.h"

namespace matlens::learn {

/// The current problem, animated from its operands to its result.
class AnimationActivity : public Activity {
  Q_OBJECT

 public:
  AnimationActivity(Document& document, Playback& playback)
      : document_(document), playback_(playback) {}

  void refresh() override;
  Slide slide() override;
  void step(int direction) override { playback_.step(direction); }
  bool animates() const override { return playback_.animation() != nullptr; }

 private:
  Document& document_;
  Playback& playback_;
};

/// The animation with the words of the chapter that it is in.
Slide slideOf(AnimationScene& animation);

}  // namespace matlens::learn
