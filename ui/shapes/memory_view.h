#pragma once

#include "engine/plan/trace.h"
#include "ui/widgets/tab_view.h"

namespace matlens {

class ChoiceBar;
class ItemChooser;

/// The strides, and where the selected row, column or head lies in memory.
class MemoryView : public TabView {
  Q_OBJECT

 public:
  explicit MemoryView(Document& document);

  Picture picture(double width) override;
  /// Its topics are sum, row, column, head and item.
  bool demonstrate(const QString& topic) override;

 private:
  void rebuild() override;

  ChoiceBar* parts_;
  ItemChooser* items_;
  SceneView* memory_;
  Cell cell_;
};

}  // namespace matlens
