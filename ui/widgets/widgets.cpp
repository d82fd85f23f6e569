#include "ui/widgets/widgets.h"

#include <QStyle>

namespace matlens {

QLabel* makeLabel(const QString& text, const char* role) {
  auto* label = new QLabel(text);
  label->setTextFormat(Qt::PlainText);
  label->setProperty("role", role);
  return label;
}

QToolButton* makeToolButton(const QString& objectName, const QString& text,
                            const QString& purpose) {
  auto* button = new QToolButton;
  button->setObjectName(objectName);
  button->setText(text);
  button->setToolTip(purpose);
  button->setAccessibleName(purpose);
  return button;
}

QScrollArea* makeVerticalScroll(QWidget* content) {
  auto* scroll = new QScrollArea;
  scroll->setWidget(content);
  scroll->setWidgetResizable(true);
  scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  return scroll;
}

void addLabelled(QGridLayout& grid, int row, int column, int span, const QString& text,
                 QWidget* editor, QLayout* around) {
  QLabel* label = makeLabel(text, "caption");
  label->setBuddy(editor);
  label->setContentsMargins(0, 8, 0, 3);
  grid.setHorizontalSpacing(10);
  grid.setColumnStretch(column, 1);
  grid.addWidget(label, row, column, 1, span);
  around != nullptr ? grid.addLayout(around, row + 1, column, 1, span)
                    : grid.addWidget(editor, row + 1, column, 1, span);
}

void setStyleProperty(QWidget& widget, const char* name, const QVariant& value) {
  if (widget.property(name) == value) return;
  widget.setProperty(name, value);
  widget.style()->unpolish(&widget);
  widget.style()->polish(&widget);
}

}  // namespace matlens
