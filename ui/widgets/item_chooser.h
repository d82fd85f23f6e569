#pragma once

#include "engine/core/shape.h"
#include "ui/widgets/widgets.h"

namespace matlens {

/// Chooses a batch item by stepping or by typing its position. It hides if there is no choice.
class ItemChooser : public QWidget {
  Q_OBJECT

 public:
  /// Page Up and Page Down step it while the focus is within `scope`.
  explicit ItemChooser(QWidget& scope);

  /// Keeps the item if the new batch has it. Emits nothing.
  void setBatch(const Shape& batch);
  Index item() const { return item_; }
  void choose(Index item);

 signals:
  void chosen(matlens::Index item);

 private:
  void readPosition();
  void showPosition();

  Shape batch_;
  Index item_ = 0;
  QLineEdit* position_ = named("item", new QLineEdit, tr("Batch item"));
  QLabel* count_ = makeLabel({}, "caption");
};

}  // namespace matlens
