#pragma once

#include "ui/views/view.h"

namespace matlens {

class ModelsView : public View {
  Q_OBJECT

 public:
  explicit ModelsView(Document& document);

  Picture picture(double width) override;

 private:
  void rebuild() override;
};

}  // namespace matlens
