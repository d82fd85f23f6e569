#include "ui/shapes/memory_view.h"

#include "engine/core/number_text.h"
#include "ui/document/document.h"
#include "ui/scenes/memory_scene.h"
#include "ui/scenes/text_scene.h"
#include "ui/widgets/choice_bar.h"
#include "ui/widgets/item_chooser.h"
#include "ui/widgets/scene_view.h"
#include "ui/widgets/widgets.h"

namespace matlens {

MemoryView::MemoryView(Document& document)
    : TabView(document),
      parts_(new ChoiceBar("part", tr("Select"),
                           {tr("One sum"), tr("Row"), tr("Column"), tr("Head"), tr("Whole item")})),
      items_(new ItemChooser(*this)),
      memory_(new SceneView("memoryLayout",
                            tr("Memory layout. Arrow keys move; A, B and O change matrix."))) {
  memory_->setFocusPolicy(Qt::StrongFocus);
  memory_->setContentsMargins(10, 2, 10, 0);
  QLabel* legend = makeLabel(tr("Click a matrix to select. The upper strip is the whole tensor, "
                                "cut into batch items. The lower one gives "
                                "each element's offset, above its row and column; a dark tick "
                                "starts a 64-byte cache line."),
                             "caption");
  legend->setWordWrap(true);
  legend->setContentsMargins(10, 0, 10, 0);

  auto* bar = makeLayout<QHBoxLayout>(nullptr, {10, 0, 10, 0}, 16);
  bar->addWidget(parts_);
  bar->addStretch(1);
  bar->addWidget(items_);
  auto* layout = makeLayout<QVBoxLayout>(this, {10, 8, 6, 8}, 2);
  layout->addLayout(bar);
  layout->addWidget(makeVerticalScroll(memory_), 1);
  layout->addWidget(legend);

  connect(parts_, &ChoiceBar::chosen, this, &MemoryView::invalidate);
  connect(items_, &ItemChooser::chosen, this, &MemoryView::invalidate);
  connect(&document, &Document::problemChanged, this, &MemoryView::invalidate);
}

bool MemoryView::demonstrate(const QString& topic) {
  const Result<size_t> part = topic.isEmpty() ? 0 : findChoice(topic.toStdString(), partNames);
  if (part) parts_->choose(static_cast<int>(*part));
  catchUp();
  return part.has_value();
}

void MemoryView::rebuild() {
  setEnabled(!document().inputError());
  const SharedSnapshot& snapshot = document().snapshot();
  const Plan* plan = snapshot ? snapshot->plan() : nullptr;
  items_->setBatch(plan != nullptr ? plan->batch : Shape());
  if (plan == nullptr || !hasMemory(*plan)) {
    memory_->emplace<NotesScene>(
        tr("Nothing to show"),
        QStringList{plan == nullptr ? tr("The layout appears here once the shapes multiply.")
                                    : tr("A tensor is empty, so the product reads no memory.")});
    return;
  }
  memory_->emplace<MemoryScene>(snapshot, items_->item(), cell_,
                                static_cast<Part>(parts_->current()),
                                [this](Cell cell) { cell_ = cell; });
}

Picture MemoryView::picture(double width) {
  Picture picture;
  picture.stack(memory_->scene(), {}, width);
  return picture;
}

}  // namespace matlens
