#pragma once

#include "ui/views/view.h"

namespace matlens {

class LearnView : public View {
  Q_OBJECT

 public:
  explicit LearnView(Document& document);

  Picture picture(double width) override;

 private:
  void rebuild() override;
};

}  // namespace matlens
