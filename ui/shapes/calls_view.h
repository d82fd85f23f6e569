#pragma once

#include "engine/backends/cublas/calls.h"
#include "ui/widgets/tab_view.h"

class QComboBox;
class QLabel;
class QPlainTextEdit;

namespace matlens {

class RunForm;

/// The exact cuBLAS calls for the problem. It needs neither a GPU nor CUDA.
class CallsView : public TabView {
  Q_OBJECT

 public:
  CallsView(Document& document, const RunForm& runForm);

  Picture picture(double /*width*/) override { return {}; }

 protected:
  void rebuild() override;

 private:
  void showStrategy(int strategy);

  const RunForm& runForm_;
  cublas::CallPlan plan_;
  QComboBox* strategies_;
  QLabel* note_;
  QPlainTextEdit* code_;
};

}  // namespace matlens
