#pragma once

#include <QSlider>
#include <optional>

#include "engine/core/shape.h"
#include "ui/widgets/widgets.h"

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
  QGridLayout* grid_ = makeLayout<QGridLayout>(this, {0, 10, 0, 0}, 3);
  std::vector<Row> rows_;  ///< Spare ones are hidden, so that a slider outlives its own edits.
};

}  // namespace matlens
