#pragma once

#include "ui/views/view.h"

namespace matlens {

class CodeView : public View {
  Q_OBJECT

 public:
  explicit CodeView(Document& document);

  Picture picture(double width) override;

 private:
  void rebuild() override;
};

}  // namespace matlens
