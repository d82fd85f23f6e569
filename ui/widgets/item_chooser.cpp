#include "ui/widgets/item_chooser.h"

#include <QShortcut>

#include "engine/core/shape_text.h"

namespace matlens {

ItemChooser::ItemChooser(QWidget& scope) {
  position_->setAlignment(Qt::AlignCenter);
  connect(position_, &QLineEdit::textEdited, this, &ItemChooser::readPosition);
  connect(position_, &QLineEdit::editingFinished, this, &ItemChooser::showPosition);

  const auto stepper = [&](const QString& name, const QString& text, const QString& purpose,
                           Qt::Key key, Index step) {
    QToolButton* button = makeToolButton(name, text, purpose);
    button->setAutoRepeat(true);
    connect(button, &QToolButton::clicked, this, [this, step] {
      const Index count = std::max<Index>(elementCount(batch_), 1);
      choose((item_ + step + count) % count);
    });
    new QShortcut(key, &scope, button, &QToolButton::click, Qt::WidgetWithChildrenShortcut);
    return button;
  };
  QToolButton* previous =
      stepper("previousItem", "‹", tr("Previous batch item (Page Up)"), Qt::Key_PageUp, -1);
  QToolButton* next =
      stepper("nextItem", "›", tr("Next batch item (Page Down)"), Qt::Key_PageDown, 1);
  makeRow(this, {}, 4, {makeLabel(tr("Batch item"), "caption"), previous, position_, next, count_});
}

void ItemChooser::setBatch(const Shape& batch) {
  batch_ = batch;
  if (item_ >= elementCount(batch)) item_ = 0;
  const QString sizes = qt(formatShape(batch));
  count_->setText(tr("of %1").arg(fontMetrics().elidedText(sizes, Qt::ElideMiddle, 130)));
  position_->setFixedWidth(std::clamp(fontMetrics().horizontalAdvance(sizes) + 16, 40, 150));
  setVisible(elementCount(batch) > 1);
  showPosition();
}

void ItemChooser::choose(Index item) {
  item_ = item;
  showPosition();
  emit chosen(item);
}

void ItemChooser::readPosition() {
  Dimensions none;
  const Shape position =
      parseShape(position_->text().toStdString(), none).value_or(NamedShape()).sizes;
  const bool inside = std::ranges::equal(position, batch_, std::less());
  setStyleProperty(*position_, "invalid", !inside);
  if (inside) emit chosen(item_ = ravel(position, batch_));
}

void ItemChooser::showPosition() {
  position_->setText(qt(formatShape(unravel(item_, batch_))).sliced(1).chopped(1));
  setStyleProperty(*position_, "invalid", false);
}

}  // namespace matlens
