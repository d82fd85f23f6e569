#pragma once

#include <QBoxLayout>
#include <QLabel>
#include <QScrollArea>
#include <QToolButton>

// Small widgets in the window's style.
namespace matlens {

/// Plain text, never markup. `role` is "heading", "caption" or "error" in the style sheet.
QLabel* makeLabel(const QString& text, const char* role = "");
QToolButton* makeToolButton(const QString& objectName, const QString& text, const QString& purpose);
QScrollArea* makeVerticalScroll(QWidget* content);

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

}  // namespace matlens
