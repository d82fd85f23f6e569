#pragma once

#include "engine/backends/cublas/calls.h"
#include "ui/shapes/code_pane.h"
#include "ui/widgets/tab_view.h"

namespace matlens {

class RunForm;

/// The exact cuBLAS calls for the problem. It needs neither a GPU nor CUDA.
class CallsView : public TabView {
  Q_OBJECT

 public:
  CallsView(Document& document, const RunForm& runForm);

 protected:
  void rebuild() override;

 private:
  void showStrategy(int strategy);

  const RunForm& runForm_;
  cublas::CallPlan plan_;
  QComboBox* strategies_ = makeComboBox("strategies", tr("Strategy"));
  QLabel* note_ = shrinkable(makeLabel({}, "caption"));
  QPlainTextEdit* code_ = makeCodePane("calls", tr("cuBLAS calls"), "(//.*)");
};

}  // namespace matlens
