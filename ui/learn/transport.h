#pragma once

#include <QCoreApplication>
#include <QWidget>

class QSlider;
class QToolButton;

namespace matlens::learn {

class Playback;

/// Play and pause, the slider that scrubs, the speed, and the choice of reduced motion.
class Transport : public QWidget {
  Q_DECLARE_TR_FUNCTIONS(Transport)

 public:
  explicit Transport(Playback& playback);

 private:
  void follow();

  Playback& playback_;
  QToolButton* play_;
  QSlider* position_;
};

}  // namespace matlens::learn
