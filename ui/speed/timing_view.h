#pragma once

#include "ui/base/snapshot.h"
#include "ui/charts/speed_charts.h"
#include "ui/document/background_job.h"
#include "ui/widgets/tab_view.h"

class QButtonGroup;
class QComboBox;
class QLabel;
class QPushButton;

namespace matlens {

class RunForm;

/// A run's samples and route, its place under this machine's roofline, and sweeps of one size.
class TimingView : public TabView {
  Q_OBJECT

 public:
  TimingView(Document& document, RunForm& runForm);

  Picture picture(double width) override;
  std::string csv() const override;
  /// "samples", "roofline", or one of `variedNames`.
  bool demonstrate(const QString& topic) override;

 protected:
  void rebuild() override;

 private:
  enum Page { Samples, Roofline, Sweep };

  QLayout* makeBar();
  Page page() const;
  Varied varied() const;
  bool hasSweep() const;
  void showRoofline();
  void showSweep();
  void startSweep();
  /// Shows a chart with its notes, or else the message.
  void display(ExplainedChart explained, const QString& message = {});

  RunForm& runForm_;
  QButtonGroup* pages_ = nullptr;
  QComboBox* varied_ = nullptr;
  QPushButton* start_ = nullptr;
  QLabel* message_;
  SceneView* samples_;
  QWidget* samplesScroll_;
  SceneView* chart_;
  SceneView* notes_;
  QWidget* notesScroll_;

  /// Each with what it was measured for.
  std::optional<Limits> limits_;
  std::weak_ptr<const Results> limitsFor_;
  std::optional<Scaling> scaling_;
  Problem scalingFor_;
  BackgroundJob job_;
};

}  // namespace matlens
