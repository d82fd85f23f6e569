#include "ui/views/learn_view.h"

namespace matlens {

LearnView::LearnView(Document& document) : View(document) {}

Picture LearnView::picture(double /*width*/) { return {}; }

void LearnView::rebuild() {}

}  // namespace matlens
