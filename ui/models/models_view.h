#pragma once

#include <QSpinBox>
#include <QTableWidget>

#include "engine/models/model_products.h"
#include "ui/scenes/model_scene.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/choice_bar.h"
#include "ui/widgets/tab_view.h"

namespace matlens {

/// The matrix products of a real model. Each row opens as the problem.
class ModelsView : public TabView {
  Q_OBJECT

 public:
  explicit ModelsView(Document& document);

  Picture picture(double width) override { return pictureOf(scene_.get(), width); }
  std::string csv() const override { return toCsv(tables_); }
  /// Takes a config.json, or the folder that holds one.
  bool takeFile(const QString& path) override;
  /// Its topics are `prefill`, `decode`, a preset's name, and the path of a config.json.
  bool demonstrate(const QString& topic) override;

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

  QComboBox* models_ = named("modelName", new QComboBox);
  QComboBox* types_ = named("modelType", new QComboBox);
  QSpinBox *batch_, *sequence_, *layer_;
  ChoiceBar* phases_ = new ChoiceBar("phase", tr("Phase"), {tr("Prefill"), tr("Decode")});
  Banner* error_ = new Banner("modelError");
  QLabel* totals_ = named("modelTotals", makeLabel({}, "heading"));
  QLabel* summary_ = shrinkable(makeLabel({}, "caption"));
  QLabel* notes_ = makeLabel({}, "caption");
  QTableWidget* table_ = new QTableWidget(0, ModelTable::ColumnCount);
};

}  // namespace matlens
