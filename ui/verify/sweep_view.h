#pragma once

#include "engine/sweep/sweep.h"
#include "ui/document/background_job.h"
#include "ui/scenes/text_scene.h"
#include "ui/widgets/tab_view.h"

class QButtonGroup;
class QLabel;
class QPlainTextEdit;
class QProgressBar;
class QPushButton;

namespace matlens {

class Banner;
class CaseMapScene;
class RunForm;
class SweepForm;

/// Sweeps a kernel or a back end, and shows each case and the smallest that fails. A foreign kernel
/// starts only at a click or at Enter, never because its file was dropped or opened.
class SweepView : public TabView {
  Q_OBJECT

 public:
  SweepView(Document& document, RunForm& runForm);

  Picture picture(double width) override;
  std::string csv() const override;
  SceneView* canvas() override;
  bool takeFile(const QString& path) override;
  /// Sweeps our tuned back end, or with "faulty" the example that drops the last terms.
  bool demonstrate(const QString& topic) override;

 private:
  struct Feed;

  void rebuild() override {}
  QLayout* makeBar();
  QWidget* makeDetails();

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
  SweepForm* form_;
  QLabel* summary_;
  QLabel* remarks_;
  Banner* banner_;
  QProgressBar* progress_;
  QPushButton *start_ = nullptr, *example_ = nullptr, *beside_ = nullptr, *junit_ = nullptr;
  SceneView* map_;
  QWidget* details_ = nullptr;
  QBoxLayout* groupBar_ = nullptr;
  QButtonGroup* groups_;
  QLabel* title_;
  QPlainTextEdit* findings_;

  std::optional<KernelChoice> kernel_;  ///< Of the sweep that is shown.
  std::shared_ptr<Feed> feed_;
  std::vector<Case> cases_;
  SweepReport report_;  ///< Its outcomes arrive while the sweep runs.
  Outcome shown_;
  std::optional<NotesScene> summaryScene_, findingsScene_;
  BackgroundJob job_;
};

}  // namespace matlens
