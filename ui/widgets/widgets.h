#pragma once

#include <QBoxLayout>
#include <QButtonGroup>
#include <QCheckBox>
#include <QComboBox>
#include <QLabel>
#include <QLineEdit>
#include <QProgressBar>
#include <QPushButton>
#include <QScrollArea>
#include <QToolButton>
#include <variant>

#include "ui/base/strings.h"

class QTableView;

// Small widgets in the window's style. A `name` is for tests and the style sheet, and a `purpose`
// for screen readers.
namespace matlens {

template <class Widget>
Widget* named(const QString& name, Widget* widget, const QString& purpose = {}) {
  widget->setObjectName(name);
  widget->setAccessibleName(purpose);
  return widget;
}

/// It takes the width that is left, so that a long text cannot widen the window.
template <class Widget>
Widget* shrinkable(Widget* widget) {
  widget->setSizePolicy(QSizePolicy::Ignored, widget->sizePolicy().verticalPolicy());
  return widget;
}

/// Plain text, never markup. `role` is "heading", "caption" or "error" in the style sheet.
QLabel* makeLabel(const QString& text, const char* role = "");
/// `role` may be "primary".
QPushButton* makeButton(const QString& name, const QString& text,
                        const std::function<void()>& action, const char* role = "");
QToolButton* makeToolButton(const QString& name, const QString& text, const QString& purpose);
QComboBox* makeComboBox(const QString& name, const QString& purpose, const QStringList& items = {});
QProgressBar* makeProgressBar(int width);
/// With a `width`, it keeps that.
QScrollArea* makeVerticalScroll(QWidget* content, int width = 0);
/// Without grid or row numbers, and selected by the row.
void styleAsList(QTableView& table, int rowHeight);

/// Puts a caption in row `row` of a two-column grid, and below it the editor or a layout around it.
void addLabelled(QGridLayout& grid, int row, int column, int span, const QString& text,
                 QWidget* editor, QLayout* around = nullptr);

/// Sets a property that the style sheet selects on.
void setStyleProperty(QWidget& widget, const char* name, const QVariant& value);

template <class Layout>
Layout* makeLayout(QWidget* parent, const QMargins& margins, int spacing) {
  auto* layout = parent != nullptr ? new Layout(parent) : new Layout;
  layout->setContentsMargins(margins);
  layout->setSpacing(spacing);
  return layout;
}

/// A widget, a layout or so many empty pixels, and its share of the spare room.
struct BoxItem {
  template <class Content>
  constexpr BoxItem(Content item, int share = 0) noexcept : content(item), stretch(share) {}

  std::variant<QWidget*, QLayout*, int> content;
  int stretch;
};
inline constexpr BoxItem spareRoom{0, 1};

QBoxLayout* makeRow(QWidget* parent, const QMargins& margins, int spacing,
                    std::initializer_list<BoxItem> items);
QBoxLayout* makeColumn(QWidget* parent, const QMargins& margins, int spacing,
                       std::initializer_list<BoxItem> items);

}  // namespace matlens
