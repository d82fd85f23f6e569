#pragma once

#include "ui/widgets/tab_view.h"

namespace matlens {

/// The operands under every dialect on the left, and the rules of one of them on the right.
class FrameworksView : public TabView {
  Q_OBJECT

 public:
  explicit FrameworksView(Document& document);

  Picture picture(double width) override;
  std::string csv() const override;
  /// A topic is the name of a dialect.
  bool demonstrate(const QString& topic) override;

 private:
  void rebuild() override;
  void showDetails();
  void useSelected();

  SceneView* table_ = new SceneView(
      "dialects", tr("The answer of each dialect. Up and Down select one."), Qt::StrongFocus);
  SceneView* details_ = new SceneView("rules", tr("The rules of the selected dialect"));
  QPushButton* use_;
  std::optional<Dialect> picked_;  ///< Until there is one, the most telling row is selected.
};

}  // namespace matlens
