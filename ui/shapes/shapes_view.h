#pragma once

#include "ui/widgets/banner.h"
#include "ui/widgets/item_chooser.h"
#include "ui/widgets/tab_view.h"

namespace matlens {

class SuspectsBar;

/// Shape inference on the left, and the matrices or their clash on the right.
class ShapesView : public TabView {
  Q_OBJECT

 public:
  explicit ShapesView(Document& document);

  Picture picture(double width) override;
  SceneView* canvas() override { return product_; }

 protected:
  void rebuild() override;

 private:
  void showItem(Index item);
  void showClash();

  SceneView* alignment_ = new SceneView("alignment", tr("How the axes line up"));
  SceneView* batch_ = new SceneView("batch", tr("Which batch items meet"));
  SceneView* steps_ = new SceneView("steps", tr("Steps"));
  SceneView* product_ = new SceneView(
      "product", tr("The matrices. Arrow keys move; A, B and O change matrix."), Qt::StrongFocus);
  ItemChooser* items_ = new ItemChooser(*this);
  QWidget* bar_ = new QWidget;
  Banner* clash_ = new Banner("clash");
  SuspectsBar* suspects_;
};

}  // namespace matlens
