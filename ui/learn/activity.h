#pragma once

#include "ui/document/document.h"
#include "ui/learn/slide_scene.h"
#include "ui/widgets/widgets.h"

namespace matlens::learn {

/// One of the things to do on the Learn tab. The widget holds its own controls.
class Activity : public QWidget {
  Q_OBJECT

 public:
  Activity() { controls_->addStretch(); }

  /// Called when it is chosen, and then whenever the problem changes.
  virtual void refresh() = 0;
  virtual Slide slide() = 0;
  /// What a clicker's two buttons do: 1 is onward, and -1 back.
  virtual void step(int direction) = 0;
  /// Returns whether the key is one of its own.
  virtual bool press(int /*key*/) { return false; }
  /// Whether its slide shows the playback.
  virtual bool animates() const { return false; }
  /// Called when another activity takes its place.
  virtual void leave() {}

 signals:
  void changed();

 protected:
  /// A click on a control leaves the focus on the slide, so that the arrow keys go on working.
  void addControl(QWidget* control, int stretch = 0) {
    control->setFocusPolicy(Qt::TabFocus);
    controls_->addWidget(control, stretch);
  }

 private:
  QBoxLayout* controls_ = makeRow(this, {}, 8, {});
};

}  // namespace matlens::learn
