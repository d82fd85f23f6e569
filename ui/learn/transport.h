#pragma once

#include <QSlider>

#include "ui/widgets/widgets.h"

namespace matlens::learn {

class Playback;

/// Play and pause, the slider that scrubs, the speed, and the choice of reduced motion.
class Transport : public QWidget {
  Q_OBJECT

 public:
  explicit Transport(Playback& playback);

 private:
  void follow();

  Playback& playback_;
  QToolButton* play_ = makeToolButton("play", {}, tr("Play or pause (Space)"));
  QSlider* position_ =
      named("position", new QSlider(Qt::Horizontal), tr("Position in the animation"));
};

}  // namespace matlens::learn
