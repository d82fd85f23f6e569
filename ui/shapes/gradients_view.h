#pragma once

#include "engine/problem/problem.h"
#include "engine/run/runner.h"
#include "ui/document/background_job.h"
#include "ui/widgets/tab_view.h"

class QLabel;
class QLineEdit;
class QPushButton;

namespace matlens {

class Banner;
class RunForm;

/// The two backward products side by side: what each sums and why, and its timings and verdicts.
class GradientsView : public TabView {
  Q_OBJECT

 public:
  GradientsView(Document& document, RunForm& runForm);

  Picture picture(double width) override;
  std::string csv() const override;
  /// Runs them.
  bool demonstrate(const QString& topic) override;

 private:
  struct Column {
    SceneView* product;
    SceneView* runs;
    SceneView* steps;
  };

  QLayout* makeBar();
  void rebuild() override;
  void forget();
  void run();
  void save();
  void showState();

  const RunForm& runForm_;
  BackgroundJob job_;
  QLineEdit* outGradient_;
  QPushButton* run_;
  QPushButton* save_;
  QLabel* status_;
  Banner* banner_;
  std::array<Column, 2> columns_{};
  Problem problem_;  ///< What the job and the results belong to.
  std::optional<std::array<Results, 2>> results_;
};

}  // namespace matlens
