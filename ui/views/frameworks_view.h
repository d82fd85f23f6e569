#pragma once

#include "ui/views/view.h"

namespace matlens {

class FrameworksView : public View {
  Q_OBJECT

 public:
  explicit FrameworksView(Document& document);

  Picture picture(double width) override;

 private:
  void rebuild() override;
};

}  // namespace matlens
