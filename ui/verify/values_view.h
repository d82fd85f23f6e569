#pragma once

#include "ui/widgets/item_chooser.h"
#include "ui/widgets/tab_view.h"

namespace matlens {

class HeatMapScene;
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
  QLabel* placeholder_ = makeLabel({}, "caption");
  QWidget* content_ = new QWidget;
  QComboBox* runs_ = makeComboBox({}, tr("Back end shown"));
  QComboBox* difference_ = makeComboBox("difference", tr("How the difference is shown"),
                                        {tr("Share of allowed"), tr("Signed difference")});
  ItemChooser* items_ = new ItemChooser(*this);
  SceneView* maps_ = new SceneView("maps", tr("Result, reference and difference. Arrow keys move."),
                                   Qt::StrongFocus);
  SceneView* histogram_ = new SceneView("histogram", tr("Error histogram"));
  SceneView* perItem_ = new SceneView("perItem", tr("Error by batch item and head"));
  SceneView* largest_ = new SceneView("largest", tr("Largest errors"));
  HeatMapScene* mapScene_ = nullptr;
  ItemErrorsChart* itemChart_ = nullptr;
};

}  // namespace matlens
