#pragma once

#include "ui/widgets/widgets.h"

namespace matlens {

/// A row of buttons of which one is down. Each is named `objectName` and its position.
class ChoiceBar : public QWidget {
  Q_OBJECT

 public:
  ChoiceBar(const QString& objectName, const QString& purpose, const QStringList& choices);

  int current() const { return buttons_->checkedId(); }
  void choose(int choice) { buttons_->button(choice)->setChecked(true); }

 signals:
  void chosen();

 private:
  QButtonGroup* buttons_ = new QButtonGroup(this);
};

}  // namespace matlens
