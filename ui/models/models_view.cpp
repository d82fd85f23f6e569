#include "ui/models/models_view.h"

#include <QComboBox>
#include <QDir>
#include <QFileDialog>
#include <QHeaderView>
#include <QPushButton>
#include <QSpinBox>
#include <QStyledItemDelegate>
#include <QTableWidget>

#include "engine/io/read_file.h"
#include "ui/base/strings.h"
#include "ui/document/document.h"
#include "ui/widgets/banner.h"
#include "ui/widgets/choice_bar.h"
#include "ui/widgets/widgets.h"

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
  auto* counter = new QSpinBox;
  counter->setObjectName(objectName);
  counter->setRange(static_cast<int>(lowest), static_cast<int>(highest));
  counter->setValue(static_cast<int>(value));
  counter->setMinimumWidth(70);
  return counter;
}

/// Lessons and results are JSON too.
bool isModelConfig(const QString& path) {
  if (QFileInfo(path).isDir()) return QDir(path).exists("config.json");
  if (!path.endsWith(".json", Qt::CaseInsensitive)) return false;
  return path.endsWith("config.json", Qt::CaseInsensitive) ||
         readText(path.toStdString(), 1 << 22).value_or("").find("\"model_type\"") !=
             std::string::npos;
}

}  // namespace

ModelsView::ModelsView(Document& document)
    : TabView(document),
      models_(new QComboBox),
      types_(new QComboBox),
      batch_(makeCounter("modelBatch", 1, maxModelBatch, Workload().batch)),
      sequence_(makeCounter("modelSequence", 1, maxModelSequence, Workload().sequence)),
      layer_(makeCounter("modelLayer", 0, 0, 0)),
      phases_(new ChoiceBar("phase", tr("Phase"), {tr("Prefill"), tr("Decode")})),
      error_(new Banner("modelError")),
      totals_(makeLabel({}, "heading")),
      summary_(makeLabel({}, "caption")),
      notes_(makeLabel({}, "caption")),
      table_(new QTableWidget(0, ModelTable::ColumnCount)) {
  totals_->setObjectName("modelTotals");
  summary_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  notes_->setWordWrap(true);
  auto* open = new QPushButton(tr("Open as the problem"));
  open->setObjectName("openProduct");
  open->setProperty("role", "primary");
  makeTable();

  auto* heading = makeLayout<QHBoxLayout>(nullptr, {}, 14);
  heading->addWidget(totals_);
  heading->addWidget(summary_, 1);
  auto* footer = makeLayout<QHBoxLayout>(nullptr, {}, 14);
  footer->addWidget(notes_, 1);
  footer->addWidget(open);
  auto* layout = makeLayout<QVBoxLayout>(this, {20, 8, 16, 10}, 10);
  layout->addLayout(makeControls());
  layout->addWidget(error_);
  layout->addLayout(heading);
  layout->addWidget(table_, 1);
  layout->addLayout(footer);

  connect(open, &QPushButton::clicked, this, &ModelsView::openRow);
  load(models_->itemText(0));
}

QLayout* ModelsView::makeControls() {
  models_->setObjectName("modelName");
  models_->setMinimumWidth(170);
  for (const std::string_view name : presetNames()) models_->addItem(qt(name), qt(name));
  types_->setObjectName("modelType");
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
  table_->setObjectName("modelProducts");
  table_->setAccessibleName(tr("The model's products. Enter opens one."));
  table_->setEditTriggers(QAbstractItemView::NoEditTriggers);
  table_->setSelectionBehavior(QAbstractItemView::SelectRows);
  table_->setSelectionMode(QAbstractItemView::SingleSelection);
  table_->setTabKeyNavigation(false);
  table_->setShowGrid(false);
  table_->setWordWrap(false);
  table_->verticalHeader()->hide();
  table_->verticalHeader()->setDefaultSectionSize(27);
  table_->horizontalHeader()->setSectionResizeMode(QHeaderView::ResizeToContents);
  table_->horizontalHeader()->setStretchLastSection(true);
  table_->horizontalHeader()->setHighlightSections(false);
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
  for (const std::string& note : modelNotes(model_, workload)) notes.append(qt(note));
  notes_->setText(notes.join(' '));
  scene_ = std::make_unique<ModelScene>(
      QString("%1, %2").arg(qt(model_.name), qt(phaseNames[static_cast<size_t>(table.phase)])),
      table);
}

void ModelsView::openRow() {
  if (!table_->isEnabled() || table_->currentRow() < 0) return;
  const ModelProduct& product = shownTable().products[table_->currentRow()];
  document().edit(product.text, tr("Open %1").arg(qt(product.name)));
  emit opened();
}

Picture ModelsView::picture(double width) {
  Picture picture;
  picture.stack(scene_.get(), {}, width);
  return picture;
}

}  // namespace matlens
