#pragma once

#include "ui/views/view.h"

class QLabel;

namespace matlens {

class RunForm;

class TimingView : public View {
  Q_OBJECT

 public:
  TimingView(Document& document, RunForm& runForm);

  Picture picture(double width) override;

 protected:
  void rebuild() override;

 private:
  QLabel* placeholder_;
  SceneView* chart_;
};

}  // namespace matlens
