#pragma once

#include "ui/charts/speed_charts.h"
#include "ui/widgets/tab_view.h"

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
  Page page() const { return static_cast<Page>(pages_->checkedId()); }
  Varied varied() const { return static_cast<Varied>(varied_->currentIndex()); }
  bool hasSweep() const;
  void showRoofline();
  void showSweep();
  void startSweep();
  /// Shows a chart with its notes, or else the message.
  void display(ExplainedChart explained, const QString& message = {});

  RunForm& runForm_;
  QButtonGroup* pages_ = new QButtonGroup(this);
  QComboBox* varied_ = makeComboBox("timingVaried", tr("What to vary"));
  QPushButton* start_;
  QLabel* message_ = named("timingMessage", makeLabel({}, "caption"));
  SceneView* samples_ = new SceneView("timingChart", tr("Timing chart"));
  QWidget* samplesScroll_ = makeVerticalScroll(samples_);
  SceneView* chart_ =
      new SceneView("speedChart", tr("Speed chart. Arrow keys read it out."), Qt::StrongFocus);
  SceneView* notes_ = new SceneView("speedNotes", tr("Notes on the speed chart"));
  QWidget* notesScroll_;

  /// Each with what it was measured for.
  std::optional<Limits> limits_;
  std::weak_ptr<const Results> limitsFor_;
  std::optional<Scaling> scaling_;
  Problem scalingFor_;
  BackgroundJob job_;
};

}  // namespace matlens
