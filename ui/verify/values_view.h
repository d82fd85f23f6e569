#pragma once

#include "ui/base/snapshot.h"
#include "ui/document/background_job.h"
#include "ui/widgets/tab_view.h"

class QComboBox;
class QLabel;

namespace matlens {

class HeatMapScene;
class ItemChooser;
class ItemErrorsChart;

/// The result beside the reference, and where and how large the errors are.
class ValuesView : public TabView {
  Q_OBJECT

 public:
  explicit ValuesView(Document& document);

  Picture picture(double width) override;
  SceneView* canvas() override { return maps_; }
  void showRun(int run);
  void goToWorst();

 protected:
  void rebuild() override;

 private:
  void clear();
  /// Judges the named output as soon as it is seen, without timing any back end.
  void checkOutput();
  QString whyNothingShows() const;
  void selectRun(int run);
  void showItem(Index item);
  void goTo(Index element, bool closeUp);
  const Verdict& verdict() const;

  SharedResults results_;
  BackgroundJob check_;
  std::optional<Problem> checked_;
  QString checkError_;
  QLabel* placeholder_;
  QWidget* content_;
  QComboBox* runs_;
  QComboBox* difference_;
  ItemChooser* items_;
  SceneView* maps_;
  SceneView* histogram_;
  SceneView* perItem_;
  SceneView* largest_;
  HeatMapScene* mapScene_ = nullptr;
  ItemErrorsChart* itemChart_ = nullptr;
};

}  // namespace matlens
