#pragma once

#include "engine/problem/problem.h"
#include "ui/widgets/tab_view.h"

class QLabel;
class QPlainTextEdit;

namespace matlens {

class ChoiceBar;

/// A program that computes the problem with another library.
class CodeView : public TabView {
  Q_OBJECT

 public:
  explicit CodeView(Document& document);

  Picture picture(double /*width*/) override { return {}; }
  /// Its topics are the names that `code --for` takes.
  bool demonstrate(const QString& topic) override;

 private:
  void rebuild() override;
  void save();

  ChoiceBar* targets_;
  QLabel* note_;
  QPlainTextEdit* code_;
  Dialect dialect_ = Dialect::Numpy;
};

}  // namespace matlens
