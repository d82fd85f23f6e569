#include "ui/views/code_view.h"

namespace matlens {

CodeView::CodeView(Document& document) : View(document) {}

Picture CodeView::picture(double /*width*/) { return {}; }

void CodeView::rebuild() {}

}  // namespace matlens
