#pragma once

#include "engine/plan/trace.h"
#include "ui/widgets/choice_bar.h"
#include "ui/widgets/item_chooser.h"
#include "ui/widgets/tab_view.h"

namespace matlens {

/// The strides, and where the selected row, column or head lies in memory.
class MemoryView : public TabView {
  Q_OBJECT

 public:
  explicit MemoryView(Document& document);

  Picture picture(double width) override { return pictureOf(memory_->scene(), width); }
  /// Its topics are sum, row, column, head and item.
  bool demonstrate(const QString& topic) override;

 private:
  void rebuild() override;

  ChoiceBar* parts_ = new ChoiceBar(
      "part", tr("Select"), {tr("One sum"), tr("Row"), tr("Column"), tr("Head"), tr("Whole item")});
  ItemChooser* items_ = new ItemChooser(*this);
  SceneView* memory_ =
      new SceneView("memoryLayout", tr("Memory layout. Arrow keys move; A, B and O change matrix."),
                    Qt::StrongFocus);
  Cell cell_;
};

}  // namespace matlens
