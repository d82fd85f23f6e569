#include "ui/views/sweep_view.h"

namespace matlens {

SweepView::SweepView(Document& document, RunForm& /*runForm*/) : View(document) {}

Picture SweepView::picture(double /*width*/) { return {}; }

void SweepView::rebuild() {}

}  // namespace matlens
