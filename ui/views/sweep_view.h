#pragma once

#include "ui/views/view.h"

namespace matlens {

class RunForm;

class SweepView : public View {
  Q_OBJECT

 public:
  SweepView(Document& document, RunForm& runForm);

  Picture picture(double width) override;

 private:
  void rebuild() override;
};

}  // namespace matlens
