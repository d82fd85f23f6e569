#pragma once

#include "ui/widgets/banner.h"
#include "ui/widgets/tab_view.h"

namespace matlens {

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

  void rebuild() override;
  void forget();
  void run();
  void save();
  void showState();

  const RunForm& runForm_;
  BackgroundJob job_;
  QLineEdit* outGradient_ = named("dout", new QLineEdit, tr("dOut, the gradient of Out"));
  QPushButton* run_;
  QPushButton* save_;
  QLabel* status_ = shrinkable(makeLabel({}, "caption"));
  Banner* banner_ = new Banner("gradientError");
  std::array<Column, 2> columns_{};
  Problem problem_;  ///< What the job and the results belong to.
  std::optional<std::array<Results, 2>> results_;
};

}  // namespace matlens
