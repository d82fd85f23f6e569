#include "ui/views/memory_view.h"

namespace matlens {

MemoryView::MemoryView(Document& document) : View(document) {}

Picture MemoryView::picture(double /*width*/) { return {}; }

void MemoryView::rebuild() {}

}  // namespace matlens
