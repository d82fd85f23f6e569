#pragma once

#include "ui/views/view.h"

class QLabel;

namespace matlens {

class TimingView : public View {
  Q_OBJECT

 public:
  explicit TimingView(Document& document);

  Picture picture(double width) override;

 protected:
  void rebuild() override;

 private:
  QLabel* placeholder_;
  SceneView* chart_;
};

}  // namespace matlens
