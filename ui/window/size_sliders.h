#pragma once

#include <QWidget>
#include <optional>

#include "engine/core/shape.h"

class QGridLayout;
class QLabel;
class QLineEdit;
class QSlider;

namespace matlens {

class Document;

/// A slider and a number for each name in the shapes. At the far left a name is unknown.
class SizeSliders : public QWidget {
  Q_OBJECT

 public:
  /// They join `before` in its parent, and follow it in the order of focus.
  SizeSliders(Document& document, QWidget& before);

 private:
  struct Row {
    std::string name;
    QLabel* label;
    QSlider* slider;
    QLineEdit* number;
  };

  void addRow();
  void bind(size_t row, std::optional<Index> size);
  void refresh();

  Document& document_;
  QWidget* before_;
  QGridLayout* grid_;
  std::vector<Row> rows_;  ///< Spare ones are hidden, so that a slider outlives its own edits.
};

}  // namespace matlens
