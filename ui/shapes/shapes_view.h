#pragma once

#include "engine/core/shape.h"
#include "ui/widgets/tab_view.h"

namespace matlens {

class Banner;
class ItemChooser;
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

  SceneView* alignment_;
  SceneView* batch_;
  SceneView* steps_;
  SceneView* product_;
  ItemChooser* items_;
  QWidget* bar_;
  Banner* clash_;
  SuspectsBar* suspects_;
};

}  // namespace matlens
