#include "ui/shapes/memory_view.h"

#include "engine/core/number_text.h"
#include "ui/scenes/memory_scene.h"
#include "ui/scenes/text_scene.h"

namespace matlens {

MemoryView::MemoryView(Document& document) : TabView(document) {
  memory_->setContentsMargins(10, 2, 10, 0);
  QLabel* legend =
      makeLabel(tr("Click a matrix to select. The upper strip is the whole tensor, "
                   "cut into batch items. The lower one gives each element's offset, above its row "
                   "and column; a dark tick starts a 64-byte cache line."),
                "caption");
  legend->setWordWrap(true);
  legend->setContentsMargins(10, 0, 10, 0);
  QLayout* bar = makeRow(nullptr, {10, 0, 10, 0}, 16, {parts_, spareRoom, items_});
  makeColumn(this, {10, 8, 6, 8}, 2, {bar, {makeVerticalScroll(memory_), 1}, legend});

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
  const Plan* plan = document().plan();
  items_->setBatch(plan != nullptr ? plan->batch : Shape());
  if (plan == nullptr || !hasMemory(*plan)) {
    memory_->emplace<NotesScene>(
        tr("Nothing to show"),
        QStringList{plan == nullptr ? tr("The layout appears here once the shapes multiply.")
                                    : tr("A tensor is empty, so the product reads no memory.")});
    return;
  }
  memory_->emplace<MemoryScene>(document().snapshot(), items_->item(), cell_,
                                static_cast<Part>(parts_->current()),
                                [this](Cell cell) { cell_ = cell; });
}

}  // namespace matlens
