#include "ui/models/models_view.h"

#include <QDir>
#include <QFileDialog>
#include <QHeaderView>
#include <QStyledItemDelegate>

#include "engine/io/read_file.h"

namespace matlens {
namespace {

constexpr std::array realTypes{DType::F32, DType::F64, DType::F16, DType::BF16};

class ShareDelegate : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  void paint(QPainter* painter, const QStyleOptionViewItem& option,
             const QModelIndex& index) const override {
    QStyledItemDelegate::paint(painter, option, index);
    drawShare(*painter, option.rect.adjusted(0, 0, -52, 0), index.data(Qt::UserRole).toDouble());
  }
};

QSpinBox* makeCounter(const QString& objectName, Index lowest, Index highest, Index value) {
  auto* counter = named(objectName, new QSpinBox);
  counter->setRange(static_cast<int>(lowest), static_cast<int>(highest));
  counter->setValue(static_cast<int>(value));
  counter->setMinimumWidth(70);
  return counter;
}

/// Lessons and results are JSON too.
bool isModelConfig(const QString& path) {
  if (QFileInfo(path).isDir()) return QDir(path).exists("config.json");
  if (!path.endsWith(".json", Qt::CaseInsensitive)) return false;
  return path.endsWith("config.json", Qt::CaseInsensitive) || path.endsWith(".index.json") ||
         readText(path.toStdString(), 1 << 22).value_or("").find("\"model_type\"") !=
             std::string::npos;
}

}  // namespace

ModelsView::ModelsView(Document& document)
    : TabView(document),
      batch_(makeCounter("modelBatch", 1, maxModelBatch, Workload().batch)),
      sequence_(makeCounter("modelSequence", 1, maxModelSequence, Workload().sequence)),
      layer_(makeCounter("modelLayer", 0, 0, 0)) {
  notes_->setWordWrap(true);
  makeTable();
  QPushButton* open =
      makeButton("openProduct", tr("Open as the problem"), [this] { openRow(); }, "primary");
  QLayout* heading = makeRow(nullptr, {}, 14, {totals_, {summary_, 1}});
  QLayout* footer = makeRow(nullptr, {}, 14, {{notes_, 1}, open});
  makeColumn(this, {20, 8, 16, 10}, 10, {makeControls(), error_, heading, {table_, 1}, footer});
  load(models_->itemText(0));
}

QLayout* ModelsView::makeControls() {
  models_->setMinimumWidth(170);
  for (const std::string_view name : presetNames()) models_->addItem(qt(name), qt(name));
  for (const DType type : realTypes) types_->addItem(qt(traits(type).name), static_cast<int>(type));
  auto* browse = new QPushButton(tr("Open config.json…"));
  layer_->setToolTip(tr("Whose weights a product opens with, if they lie beside the config"));

  auto* grid = makeLayout<QGridLayout>(nullptr, {}, 2);
  grid->setHorizontalSpacing(10);
  addLabelled(*grid, 0, 0, 1, tr("Model"), models_);
  grid->addWidget(browse, 1, 1);
  addLabelled(*grid, 0, 2, 1, tr("Batch"), batch_);
  addLabelled(*grid, 0, 3, 1, tr("Sequence"), sequence_);
  addLabelled(*grid, 0, 4, 1, tr("Type"), types_);
  addLabelled(*grid, 0, 5, 1, tr("Layer"), layer_);
  grid->setColumnStretch(6, 1);
  grid->addWidget(phases_, 1, 7);

  connect(models_, &QComboBox::activated, this,
          [this] { load(models_->currentData().toString()); });
  connect(browse, &QPushButton::clicked, this, [this] {
    const QString path =
        QFileDialog::getOpenFileName(this, tr("Open a model's config"), {}, tr("Configs (*.json)"));
    if (!path.isEmpty()) load(path);
  });
  for (QSpinBox* counter : {batch_, sequence_, layer_})
    connect(counter, &QSpinBox::valueChanged, this, &ModelsView::invalidate);
  connect(types_, &QComboBox::activated, this, &ModelsView::invalidate);
  connect(phases_, &ChoiceBar::chosen, this, &ModelsView::invalidate);
  return grid;
}

void ModelsView::makeTable() {
  styleAsList(*named("modelProducts", table_, tr("The model's products. Enter opens one.")), 27);
  table_->setEditTriggers(QAbstractItemView::NoEditTriggers);
  table_->horizontalHeader()->setStretchLastSection(true);
  table_->setItemDelegateForColumn(ModelTable::Share, new ShareDelegate(table_));
  const ModelTable::Row headings = ModelTable::headings();
  for (int column = 0; column < ModelTable::ColumnCount; ++column) {
    auto* item = new QTableWidgetItem(qt(headings[column]));
    item->setTextAlignment((column < ModelTable::Heads ? Qt::AlignLeft : Qt::AlignRight) |
                           Qt::AlignVCenter);
    table_->setHorizontalHeaderItem(column, item);
  }
  connect(table_, &QTableWidget::cellActivated, this, &ModelsView::openRow);
}

bool ModelsView::load(const QString& source) {
  const Result<Model> model = openModel(source.toStdString());
  if (model) {
    model_ = *model;
    source_ = source;
    weights_ = findWeights(model_);
    if (models_->findData(source) < 0) models_->addItem(qt(model_.name), source);
    types_->setCurrentIndex(std::max(types_->findData(static_cast<int>(model_.dtype)), 0));
    layer_->setMaximum(static_cast<int>(std::max(model_.layers, model_.decoderLayers) - 1));
    layer_->setEnabled(!weights_.empty());
    sequence_->setEnabled(model_.family != Family::Vit);
    invalidate();
  }
  models_->setCurrentIndex(models_->findData(source_));
  catchUp();  // Or showing the tab would clear the error.
  if (!model) error_->showError(qt(model.error().message));
  return model.has_value();
}

bool ModelsView::takeFile(const QString& path) {
  if (!isModelConfig(path)) return false;
  load(path);
  return true;
}

bool ModelsView::demonstrate(const QString& topic) {
  const auto* phase = std::ranges::find(phaseNames, topic.toStdString());
  if (phase != phaseNames.end()) phases_->choose(static_cast<int>(phase - phaseNames.begin()));
  const bool known = topic.isEmpty() || phase != phaseNames.end() || load(topic);
  catchUp();
  return known;
}

const ModelTable& ModelsView::shownTable() const {
  return phases_->current() == 0 ? tables_.front() : tables_.back();
}

void ModelsView::rebuild() {
  const Workload workload{batch_->value(), sequence_->value(), realTypes[types_->currentIndex()],
                          layer_->value()};
  Result<std::vector<ModelTable>> tables = listProducts(model_, workload, weights_);
  table_->setEnabled(tables.has_value());
  if (!tables) return error_->showError(qt(tables.error().message));
  error_->hide();
  tables_ = std::move(*tables);
  phases_->setVisible(tables_.size() > 1);

  const ModelTable& table = shownTable();
  const int selected = table_->currentRow();
  table_->setRowCount(static_cast<int>(table.products.size()));
  for (int row = 0; row < table_->rowCount(); ++row) {
    const ModelProduct& product = table.products[row];
    const ModelTable::Row cells = table.row(product);
    for (int column = 0; column < ModelTable::ColumnCount; ++column) {
      auto* item = new QTableWidgetItem(qt(cells[column]));
      item->setData(Qt::TextAlignmentRole,
                    table_->horizontalHeaderItem(column)->data(Qt::TextAlignmentRole));
      item->setData(Qt::UserRole, product.flop / table.flop);
      table_->setItem(row, column, item);
    }
  }
  table_->setCurrentCell(std::clamp(selected, 0, table_->rowCount() - 1), 0);

  totals_->setText(qt(table.totals()));
  summary_->setText(qt(describeModel(model_)));
  QStringList notes{weights_.empty() ? tr("Products open with generated values.")
                                     : tr("Products open with the model's own weights.")};
  notes_->setText((notes << qt(modelNotes(model_, workload))).join(' '));
  scene_ = std::make_unique<ModelScene>(
      QString("%1, %2").arg(qt(model_.name), qt(phaseNames[static_cast<size_t>(table.phase)])),
      table);
}

void ModelsView::openRow() {
  if (!table_->isEnabled() || table_->currentRow() < 0) return;
  const ModelProduct& product = shownTable().products[table_->currentRow()];
  document().edit(product.text, tr("Open %1").arg(qt(product.name)));
}

}  // namespace matlens
