#include "ui/widgets/banner.h"

#include <QPushButton>

#include "ui/widgets/widgets.h"

namespace matlens {

Banner::Banner(const QString& objectName)
    : label_(makeLabel({})), buttons_(makeLayout<QGridLayout>(nullptr, {}, 6)) {
  setObjectName(objectName);
  label_->setTextInteractionFlags(Qt::TextSelectableByMouse);
  label_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  label_->setWordWrap(true);
  auto* layout = makeLayout<QVBoxLayout>(this, {12, 8, 12, 8}, 8);
  layout->addWidget(label_);
  layout->addLayout(buttons_);
  hide();
}

void Banner::showError(const QString& text) { present(text, "error"); }

void Banner::showNotice(const QString& text) { present(text, "notice"); }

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
  auto* button = new QPushButton(text);
  button->setToolTip(text);
  button->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
  connect(button, &QPushButton::clicked, this, action);
  // Two short ones share a row, and a long one has its own.
  const bool isLong = fontMetrics().horizontalAdvance(text) > 270;
  if (isLong) nextCell_ += nextCell_ % 2;
  buttons_->addWidget(button, nextCell_ / 2, nextCell_ % 2, 1, isLong ? 2 : 1);
  nextCell_ += isLong ? 2 : 1;
}

QString Banner::text() const { return label_->text(); }

}  // namespace matlens
