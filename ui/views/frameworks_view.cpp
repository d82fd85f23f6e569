#include "ui/views/frameworks_view.h"

namespace matlens {

FrameworksView::FrameworksView(Document& document) : View(document) {}

Picture FrameworksView::picture(double /*width*/) { return {}; }

void FrameworksView::rebuild() {}

}  // namespace matlens
