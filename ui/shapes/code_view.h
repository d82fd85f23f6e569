#pragma once

#include "ui/shapes/code_pane.h"
#include "ui/widgets/choice_bar.h"
#include "ui/widgets/tab_view.h"

namespace matlens {

/// A program that computes the problem with another library.
class CodeView : public TabView {
  Q_OBJECT

 public:
  explicit CodeView(Document& document);

  /// Its topics are the names that `code --for` takes.
  bool demonstrate(const QString& topic) override;

 private:
  void rebuild() override;
  void save();

  ChoiceBar* targets_ =
      new ChoiceBar("codeFor", tr("Code for"),
                    {"NumPy", "PyTorch", "einsum", "TensorFlow", "Paddle", "Eigen", "cuBLAS"});
  QLabel* note_ = shrinkable(makeLabel({}, "caption"));
  QPlainTextEdit* code_;
  Dialect dialect_ = Dialect::Numpy;
};

}  // namespace matlens
