#include "ui/widgets/banner.h"

namespace matlens {

Banner::Banner(const QString& objectName) {
  setObjectName(objectName);
  label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  label_->setWordWrap(true);
  makeColumn(this, {12, 8, 12, 8}, 8, {label_, buttons_});
  hide();
}

void Banner::present(const QString& text, const char* kind) {
  // Later, because one of the buttons may be what brought us here.
  while (const std::unique_ptr<QLayoutItem> item{buttons_->takeAt(0)}) {
    item->widget()->hide();
    item->widget()->deleteLater();
  }
  nextCell_ = 0;
  label_->setText(text);
  setAccessibleName(text);
  setStyleProperty(*this, "kind", kind);
  show();
}

void Banner::addButton(const QString& text, const std::function<void()>& action) {
  QPushButton* button = shrinkable(makeButton({}, text, action));
  button->setToolTip(text);
  // Two short ones share a row, and a long one has its own.
  const bool isLong = fontMetrics().horizontalAdvance(text) > 270;
  if (isLong) nextCell_ += nextCell_ % 2;
  buttons_->addWidget(button, nextCell_ / 2, nextCell_ % 2, 1, isLong ? 2 : 1);
  nextCell_ += isLong ? 2 : 1;
}

}  // namespace matlens
