#include "ui/shapes/shapes_view.h"

#include "ui/scenes/alignment_scene.h"
#include "ui/scenes/batch_scene.h"
#include "ui/scenes/clash_scene.h"
#include "ui/scenes/product_scene.h"
#include "ui/scenes/steps_scene.h"
#include "ui/shapes/suspects_bar.h"

namespace matlens {

ShapesView::ShapesView(Document& document)
    : TabView(document), suspects_(new SuspectsBar(document)) {
  auto* column = new QWidget;
  makeColumn(column, {20, 12, 14, 10}, 12, {alignment_, batch_, steps_, spareRoom});
  QScrollArea* scroll =
      named("explanation", makeVerticalScroll(column, 350), tr("Shape inference"));
  makeRow(bar_, {10, 0, 10, 0}, 4, {items_, spareRoom, makeZoomButtons()});
  product_->setContentsMargins(10, 4, 10, 6);
  QLayout* drawing = makeColumn(nullptr, {6, 8, 6, 4}, 0, {bar_, clash_, {product_, 1}, suspects_});
  makeRow(this, {}, 0, {scroll, {drawing, 1}});

  connect(items_, &ItemChooser::chosen, this, &ShapesView::showItem);
  connect(&document, &Document::problemChanged, this, &ShapesView::invalidate);
}

void ShapesView::rebuild() {
  // Unfinished text leaves the last good picture in place, dimmed.
  setEnabled(!document().inputError());
  const SharedSnapshot& snapshot = document().snapshot();
  if (!snapshot || (!isEnabled() && product_->scene() != nullptr)) return;
  const Plan* plan = snapshot->plan();
  alignment_->emplace<AlignmentScene>(snapshot);
  steps_->emplace<StepsScene>(snapshot->inference);
  suspects_->refresh();
  bar_->setVisible(plan != nullptr);
  items_->setBatch(plan != nullptr ? plan->batch : Shape());
  const bool batched = plan != nullptr && plan->items() > 1;
  batch_->setVisible(batched);
  batch_->setScene(batched
                       ? std::make_unique<BatchScene>(snapshot, items_->item(),
                                                      [this](Index item) { items_->choose(item); })
                       : nullptr);
  if (plan == nullptr) return showClash();
  clash_->hide();
  product_->emplace<ProductScene>(snapshot, items_->item());
}

void ShapesView::showClash() {
  const SharedSnapshot& snapshot = document().snapshot();
  product_->emplace<ClashScene>(snapshot);
  clash_->showError(product_->accessibleDescription());
  for (const Fix& fix : snapshot->fixes) {
    clash_->addButton(qt(fix.label), [this, fix] { document().edit(fix.text, qt(fix.label)); });
  }
}

void ShapesView::showItem(Index item) {
  if (auto* batch = dynamic_cast<BatchScene*>(batch_->scene())) batch->setItem(item);
  if (auto* product = dynamic_cast<ProductScene*>(product_->scene())) product->setItem(item);
  batch_->sceneChanged();
  product_->sceneChanged();
}

Picture ShapesView::picture(double width) {
  if (product_->scene() == nullptr) return {};
  constexpr double column = 330;
  Picture picture;
  double y = 0;
  for (const SceneView* view : {alignment_, batch_, steps_})
    y = picture.stack(view->scene(), {0, y}, column);
  picture.parts.push_back(
      {product_->scene(), {column + 40, 0, width - column - 40, std::clamp(y - 20, 540.0, 800.0)}});
  return picture;
}

}  // namespace matlens
