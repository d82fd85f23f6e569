#include "ui/views/models_view.h"

namespace matlens {

ModelsView::ModelsView(Document& document) : View(document) {}

Picture ModelsView::picture(double /*width*/) { return {}; }

void ModelsView::rebuild() {}

}  // namespace matlens
