#pragma once

#include <QPlainTextEdit>

#include "engine/sweep/sweep.h"
#include "ui/scenes/text_scene.h"
#include "ui/verify/sweep_form.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/tab_view.h"

namespace matlens {

class RunForm;

/// Sweeps a kernel or a back end, and shows each case and the smallest that fails. A foreign kernel
/// starts only at a click or at Enter, never because its file was dropped or opened.
class SweepView : public TabView {
  Q_OBJECT

 public:
  SweepView(Document& document, RunForm& runForm);

  Picture picture(double width) override;
  std::string csv() const override;
  SceneView* canvas() override { return map_; }
  bool takeFile(const QString& path) override;
  /// Sweeps our tuned back end, or with "faulty" the example that drops the last terms.
  bool demonstrate(const QString& topic) override;

 private:
  struct Feed;

  void rebuild() override {}
  void layOutDetails();
  void start();
  void clear();
  void takeNews();
  void showReport(SweepReport report);
  void showEnd(const std::optional<Error>& error);
  void showOutcome(const QString& title, const Outcome& outcome);
  void showControls();
  void openOutcome();
  void runBeside();
  void saveJunit();

  RunForm& runForm_;
  SweepForm* form_ = new SweepForm;
  QLabel* summary_ = shrinkable(
      named("sweepSummary", makeLabel(tr("Test a kernel on hundreds of edge cases"), "heading")));
  QLabel* remarks_;
  Banner* banner_ = new Banner("sweepMessage");
  QProgressBar* progress_ = makeProgressBar(160);
  QPushButton* start_;
  QPushButton* example_;
  QPushButton* beside_;
  QPushButton* junit_;
  SceneView* map_ = new SceneView("cases", tr("Cases"), Qt::StrongFocus);
  QWidget* details_ = new QWidget;
  QBoxLayout* groupBar_ = makeRow(nullptr, {}, 6, {spareRoom});
  QButtonGroup* groups_ = new QButtonGroup(this);
  QLabel* title_ = shrinkable(named("sweepCase", makeLabel({}, "heading")));
  QPlainTextEdit* findings_ = named("sweepFindings", new QPlainTextEdit, tr("Findings"));

  std::optional<KernelChoice> kernel_;  ///< Of the sweep that is shown.
  std::shared_ptr<Feed> feed_;
  std::vector<Case> cases_;
  SweepReport report_;  ///< Its outcomes arrive while the sweep runs.
  Outcome shown_;
  std::optional<NotesScene> summaryScene_, findingsScene_;
  BackgroundJob job_;
};

}  // namespace matlens
