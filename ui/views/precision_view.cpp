#include "ui/views/precision_view.h"

namespace matlens {

PrecisionView::PrecisionView(Document& document, RunForm& /*runForm*/) : View(document) {}

Picture PrecisionView::picture(double /*width*/) { return {}; }

void PrecisionView::rebuild() {}

}  // namespace matlens
