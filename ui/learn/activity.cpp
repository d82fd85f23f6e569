#include "ui/learn/activity.h"

#include "ui/widgets/widgets.h"

namespace matlens::learn {

Activity::Activity() : controls_(makeLayout<QHBoxLayout>(this, {}, 8)) { controls_->addStretch(); }

void Activity::addControl(QWidget* control, int stretch) {
  control->setFocusPolicy(Qt::TabFocus);
  controls_->addWidget(control, stretch);
}

}  // namespace matlens::learn
