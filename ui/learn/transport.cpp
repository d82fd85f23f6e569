#include "ui/learn/transport.h"

#include "ui/learn/playback.h"

namespace matlens::learn {
namespace {

constexpr int sliderSteps = 1000;

}  // namespace

Transport::Transport(Playback& playback) : playback_(playback) {
  play_->setFixedWidth(62);
  position_->setRange(0, sliderSteps);
  position_->setSingleStep(5);
  position_->setPageStep(80);
  QComboBox* speed = makeComboBox("speed", tr("Speed"));
  speed->setToolTip(tr("Speed"));
  for (const double factor : {0.25, 0.5, 1.0, 2.0, 4.0})
    speed->addItem(QString("%1×").arg(factor), factor);
  speed->setCurrentIndex(speed->findData(1.0));
  auto* reduced = named("reduceMotion", new QCheckBox(tr("Reduce motion")));
  reduced->setChecked(playback.reducedMotion());
  for (QWidget* control : std::initializer_list<QWidget*>{position_, speed, reduced})
    control->setFocusPolicy(Qt::TabFocus);
  makeRow(this, {}, 10, {play_, {position_, 1}, speed, reduced});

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
