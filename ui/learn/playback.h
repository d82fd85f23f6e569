#pragma once

#include <QElapsedTimer>
#include <QTimer>

#include "ui/learn/animation/animation_scene.h"

namespace matlens::learn {

/// The animation of a problem, and the clock that drives it through a range of its chapters.
class Playback : public QObject {
  Q_OBJECT

 public:
  Playback();

  /// Rests in the phase that it was in, with every chapter in range.
  void load(const SharedSnapshot& snapshot);
  /// Null where there is nothing to animate: the shapes clash, or a matrix is empty.
  AnimationScene* animation() const { return dynamic_cast<AnimationScene*>(scene_.get()); }
  /// The animation, or else a still picture of the problem.
  Scene* scene() const { return scene_.get(); }

  void limitTo(AnimationPhase first, AnimationPhase last);
  void seek(AnimationPhase phase);
  /// From 0 to 1 within the range.
  double position() const;
  void setPosition(double position);

  bool isPlaying() const { return frames_.isActive(); }
  /// To the end of the range; from its start if it is at the end.
  void play();
  void pause();
  /// Goes to where it was heading.
  void finish();
  /// Plays the next chapter, or goes back to the end of the last.
  void step(int direction);

  void setSpeed(double speed) { speed_ = speed; }
  /// Then only the ends of chapters are shown. The choice is remembered.
  void setReducedMotion(bool reduced);
  bool reducedMotion() const { return reducedMotion_; }

 signals:
  void changed();
  void cellClicked(const matlens::learn::Spot& spot);

 private:
  void playTo(double target);
  void show(double time);

  SharedSnapshot snapshot_;
  std::unique_ptr<Scene> scene_;
  AnimationPhase phase_ = AnimationPhase::Operands;
  double first_ = 0, last_ = 0;
  double time_ = 0, target_ = 0;
  double speed_ = 1;
  bool reducedMotion_;
  QTimer frames_;
  QElapsedTimer sinceFrame_;
};

}  // namespace matlens::learn
