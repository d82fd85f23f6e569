#include "ui/learn/transport.h"

#include <QCheckBox>
#include <QComboBox>
#include <QSlider>

#include "ui/learn/playback.h"
#include "ui/widgets/widgets.h"

namespace matlens::learn {
namespace {

constexpr int sliderSteps = 1000;

}  // namespace

Transport::Transport(Playback& playback)
    : playback_(playback),
      play_(makeToolButton("play", {}, tr("Play or pause (Space)"))),
      position_(new QSlider(Qt::Horizontal)) {
  play_->setFixedWidth(62);
  position_->setObjectName("position");
  position_->setAccessibleName(tr("Position in the animation"));
  position_->setFocusPolicy(Qt::TabFocus);
  position_->setRange(0, sliderSteps);
  position_->setSingleStep(5);
  position_->setPageStep(80);
  auto* speed = new QComboBox;
  speed->setObjectName("speed");
  speed->setAccessibleName(tr("Speed"));
  speed->setToolTip(tr("Speed"));
  speed->setFocusPolicy(Qt::TabFocus);
  for (const double factor : {0.25, 0.5, 1.0, 2.0, 4.0})
    speed->addItem(QString("%1×").arg(factor), factor);
  speed->setCurrentIndex(speed->findData(1.0));
  auto* reduced = new QCheckBox(tr("Reduce motion"));
  reduced->setObjectName("reduceMotion");
  reduced->setFocusPolicy(Qt::TabFocus);
  reduced->setChecked(playback.reducedMotion());

  auto* layout = makeLayout<QHBoxLayout>(this, {}, 10);
  layout->addWidget(play_);
  layout->addWidget(position_, 1);
  layout->addWidget(speed);
  layout->addWidget(reduced);

  connect(play_, &QToolButton::clicked, this,
          [this] { playback_.isPlaying() ? playback_.pause() : playback_.play(); });
  connect(position_, &QSlider::valueChanged, this,
          [this](int value) { playback_.setPosition(static_cast<double>(value) / sliderSteps); });
  connect(speed, &QComboBox::currentIndexChanged, this,
          [this, speed] { playback_.setSpeed(speed->currentData().toDouble()); });
  connect(reduced, &QCheckBox::toggled, &playback, &Playback::setReducedMotion);
  connect(&playback, &Playback::changed, this, &Transport::follow);
  follow();
}

void Transport::follow() {
  const QSignalBlocker blocker(position_);
  position_->setValue(qRound(playback_.position() * sliderSteps));
  play_->setText(playback_.isPlaying()       ? tr("Pause")
                 : playback_.position() == 1 ? tr("Replay")
                                             : tr("Play"));
}

}  // namespace matlens::learn
