#include "ui/views/gradients_view.h"

namespace matlens {

GradientsView::GradientsView(Document& document, RunForm& /*runForm*/) : View(document) {}

Picture GradientsView::picture(double /*width*/) { return {}; }

void GradientsView::rebuild() {}

}  // namespace matlens
