#pragma once

#include "engine/models/model_products.h"
#include "ui/scenes/model_scene.h"
#include "ui/widgets/tab_view.h"

class QComboBox;
class QLabel;
class QSpinBox;
class QTableWidget;

namespace matlens {

class Banner;
class ChoiceBar;

/// The matrix products of a real model. Each row opens as the problem.
class ModelsView : public TabView {
  Q_OBJECT

 public:
  explicit ModelsView(Document& document);

  Picture picture(double width) override;
  std::string csv() const override { return toCsv(tables_); }
  /// Takes a config.json, or the folder that holds one.
  bool takeFile(const QString& path) override;
  /// Its topics are `prefill`, `decode`, a preset's name, and the path of a config.json.
  bool demonstrate(const QString& topic) override;

 signals:
  /// A row has become the document's problem.
  void opened();

 private:
  QLayout* makeControls();
  void makeTable();
  /// Returns whether the model could be read. If not, it says why and keeps the one that it has.
  bool load(const QString& source);
  void rebuild() override;
  const ModelTable& shownTable() const;
  void openRow();

  Model model_;
  QString source_;
  std::vector<TensorFile> weights_;
  std::vector<ModelTable> tables_;
  std::unique_ptr<ModelScene> scene_;

  QComboBox *models_, *types_;
  QSpinBox *batch_, *sequence_, *layer_;
  ChoiceBar* phases_;
  Banner* error_;
  QLabel *totals_, *summary_, *notes_;
  QTableWidget* table_;
};

}  // namespace matlens
