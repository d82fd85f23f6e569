#include "ui/widgets/widgets.h"

#include <QHeaderView>
#include <QStyle>
#include <QTableView>

namespace matlens {
namespace {

QBoxLayout* filled(QBoxLayout* box, std::initializer_list<BoxItem> items) {
  for (const auto& [content, stretch] : items) {
    if (const auto* widget = std::get_if<QWidget*>(&content)) box->addWidget(*widget, stretch);
    if (const auto* layout = std::get_if<QLayout*>(&content)) box->addLayout(*layout, stretch);
    if (const auto* pixels = std::get_if<int>(&content))
      stretch > 0 ? box->addStretch(stretch) : box->addSpacing(*pixels);
  }
  return box;
}

}  // namespace

QLabel* makeLabel(const QString& text, const char* role) {
  auto* label = new QLabel(text);
  label->setTextFormat(Qt::PlainText);
  label->setProperty("role", role);
  return label;
}

QPushButton* makeButton(const QString& name, const QString& text,
                        const std::function<void()>& action, const char* role) {
  QPushButton* button = named(name, new QPushButton(text));
  button->setProperty("role", role);
  QObject::connect(button, &QPushButton::clicked, button, action);
  return button;
}

QToolButton* makeToolButton(const QString& name, const QString& text, const QString& purpose) {
  QToolButton* button = named(name, new QToolButton, purpose);
  button->setText(text);
  button->setToolTip(purpose);
  return button;
}

QComboBox* makeComboBox(const QString& name, const QString& purpose, const QStringList& items) {
  QComboBox* box = named(name, new QComboBox, purpose);
  box->addItems(items);
  return box;
}

QProgressBar* makeProgressBar(int width) {
  QProgressBar* bar = named({}, new QProgressBar, tr("Progress"));
  bar->setTextVisible(false);
  bar->setFixedWidth(width);
  return bar;
}

QScrollArea* makeVerticalScroll(QWidget* content, int width) {
  auto* scroll = new QScrollArea;
  scroll->setWidget(content);
  scroll->setWidgetResizable(true);
  scroll->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  if (width > 0) scroll->setFixedWidth(width);
  return scroll;
}

void styleAsList(QTableView& table, int rowHeight) {
  table.setShowGrid(false);
  table.setWordWrap(false);
  table.setTabKeyNavigation(false);
  table.setSelectionBehavior(QAbstractItemView::SelectRows);
  table.setSelectionMode(QAbstractItemView::SingleSelection);
  table.verticalHeader()->hide();
  table.verticalHeader()->setMinimumSectionSize(rowHeight);
  table.verticalHeader()->setDefaultSectionSize(rowHeight);
  table.horizontalHeader()->setHighlightSections(false);
  table.horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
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

QBoxLayout* makeRow(QWidget* parent, const QMargins& margins, int spacing,
                    std::initializer_list<BoxItem> items) {
  return filled(makeLayout<QHBoxLayout>(parent, margins, spacing), items);
}

QBoxLayout* makeColumn(QWidget* parent, const QMargins& margins, int spacing,
                       std::initializer_list<BoxItem> items) {
  return filled(makeLayout<QVBoxLayout>(parent, margins, spacing), items);
}

}  // namespace matlens
