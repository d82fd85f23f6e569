#include "ui/widgets/choice_bar.h"

namespace matlens {

ChoiceBar::ChoiceBar(const QString& objectName, const QString& purpose,
                     const QStringList& choices) {
  setAccessibleName(purpose);
  auto* layout = makeLayout<QHBoxLayout>(this, {}, 4);
  for (int i = 0; i < choices.size(); ++i) {
    QToolButton* button =
        makeToolButton(objectName + QString::number(i), choices[i], purpose + ": " + choices[i]);
    button->setCheckable(true);
    button->setChecked(i == 0);
    button->setMinimumWidth(button->sizeHint().width() + 8);  // It is bold while it is down.
    buttons_->addButton(button, i);
    layout->addWidget(button);
  }
  connect(buttons_, &QButtonGroup::idToggled, this, [this](int /*id*/, bool down) {
    if (down) emit chosen();
  });
}

}  // namespace matlens
