#include "ui/views/results_panel.h"

#include <QHeaderView>
#include <QProgressBar>
#include <QPushButton>
#include <QStyledItemDelegate>
#include <QTableView>

#include "ui/document/background_run.h"
#include "ui/scenes/draw.h"
#include "ui/views/banner.h"
#include "ui/views/widgets.h"

namespace matlens {
namespace {

constexpr int rowHeight = 25;

/// Draws the median as a bar and the verdict as a badge.
class ResultsDelegate : public QStyledItemDelegate {
 public:
  using QStyledItemDelegate::QStyledItemDelegate;

  void paint(QPainter* painter, const QStyleOptionViewItem& option,
             const QModelIndex& index) const override {
    QStyledItemDelegate::paint(painter, option, index);
    painter->save();
    painter->setRenderHint(QPainter::Antialiasing);
    const QRectF cell = QRectF(option.rect).adjusted(6, 4, -8, -3);
    if (const QVariant share = index.data(ResultsModel::BarRole); share.isValid()) {
      const QRectF room = cell.adjusted(62, 4, 0, -4);
      painter->fillRect(
          QRectF(room.topLeft(),
                 QSizeF(std::max(room.width() * share.toDouble(), 2.0), room.height())),
          blend(theme().page, theme().accent, 0.7));
    }
    if (const QVariant stored = index.data(ResultsModel::GradeRole); stored.isValid()) {
      const auto grade = static_cast<Grade>(stored.toInt());
      const QString text = (grade == Grade::Pass        ? "✓ "
                            : grade == Grade::Imprecise ? "≈ "
                                                        : "✗ ") +
                           index.data().toString();
      const QFont font = textFont(12, QFont::DemiBold);
      const QRectF badge(cell.topLeft(), QSizeF(textWidth(font, text) + 14, cell.height()));
      drawRounded(*painter, badge, theme().tint(theme().grade(grade)));
      drawLine(*painter, badge, text, font, theme().grade(grade), Qt::AlignHCenter);
    }
    painter->restore();
  }

 protected:
  void initStyleOption(QStyleOptionViewItem* option, const QModelIndex& index) const override {
    QStyledItemDelegate::initStyleOption(option, index);
    if (index.data(ResultsModel::GradeRole).isValid()) option->text.clear();
  }
};

}  // namespace

ResultsPanel::ResultsPanel(Document& document, BackgroundRun& run, QMenu* exportMenu)
    : document_(document),
      status_(makeLabel({}, "caption")),
      progress_(new QProgressBar),
      cancel_(new QPushButton(tr("Cancel"))),
      banner_(new Banner("message")),
      table_(new QTableView) {
  setObjectName("results");
  status_->setObjectName("status");
  status_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  progress_->setTextVisible(false);
  progress_->setFixedWidth(220);
  progress_->setAccessibleName(tr("Progress"));
  cancel_->setObjectName("cancel");
  auto* exportButton = new QPushButton(tr("Export…"));
  exportButton->setMenu(exportMenu);
  auto* bar = makeLayout<QHBoxLayout>(nullptr, {6, 0, 0, 0}, 10);
  bar->addWidget(makeLabel(tr("Results"), "heading"));
  bar->addWidget(status_, 1);
  for (QWidget* widget : std::initializer_list<QWidget*>{progress_, cancel_, exportButton})
    bar->addWidget(widget);

  table_->setModel(&model_);
  table_->setItemDelegate(new ResultsDelegate(table_));
  table_->setAccessibleName(tr("Results"));
  table_->setShowGrid(false);
  table_->setWordWrap(false);
  table_->setTabKeyNavigation(false);
  table_->setSelectionBehavior(QAbstractItemView::SelectRows);
  table_->setSelectionMode(QAbstractItemView::SingleSelection);
  table_->setVerticalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  table_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  table_->verticalHeader()->hide();
  table_->verticalHeader()->setMinimumSectionSize(rowHeight);
  table_->verticalHeader()->setDefaultSectionSize(rowHeight);
  QHeaderView* header = table_->horizontalHeader();
  header->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
  header->setHighlightSections(false);
  header->setSectionResizeMode(QHeaderView::ResizeToContents);
  header->setSectionResizeMode(ResultsTable::Median, QHeaderView::Stretch);
  header->setSectionResizeMode(ResultsTable::Grade, QHeaderView::Fixed);
  header->resizeSection(ResultsTable::Grade, 104);

  auto* layout = makeLayout<QVBoxLayout>(this, {14, 6, 16, 6}, 3);
  layout->addLayout(bar);
  layout->addWidget(banner_);
  layout->addWidget(table_);

  connect(table_, &QTableView::activated, this,
          [this](const QModelIndex& index) { emit runActivated(index.row()); });
  connect(cancel_, &QPushButton::clicked, &run, &BackgroundRun::cancel);
  connect(&document, &Document::problemChanged, banner_, &QWidget::hide);
  connect(&document, &Document::resultsChanged, this, &ResultsPanel::showResults);
  connect(&run, &BackgroundRun::started, this, [this] { showRunning(true); });
  connect(&run, &BackgroundRun::progressed, this, [this](const QString& stage, double fraction) {
    status_->setText(stage + "…");
    progress_->setValue(static_cast<int>(fraction * 100));
  });
  connect(&run, &BackgroundRun::finished, this, [this](const std::optional<Error>& error) {
    showRunning(false);
    if (!error) return;
    error->code == ErrorCode::Cancelled ? status_->setText(tr("Cancelled."))
                                        : showError(qt(error->message));
  });
  showRunning(false);
}

void ResultsPanel::showError(const QString& text) { banner_->showError(text); }

void ResultsPanel::showNotice(const QString& text) { banner_->showNotice(text); }

void ResultsPanel::showRunning(bool running) {
  progress_->setValue(0);
  progress_->setVisible(running);
  cancel_->setVisible(running);
  if (!running) return showResults();
  banner_->hide();
  status_->setText(tr("Starting…"));
}

void ResultsPanel::showResults() {
  const SharedResults results = document_.results();
  model_.setReport(results ? results->report : Report());
  const std::vector<Run>& runs = model_.report().runs;
  const int rows = model_.rowCount({});
  table_->clearSpans();
  for (int row = static_cast<int>(runs.size()); row < rows; ++row)
    table_->setSpan(row, 1, 1, ResultsTable::ColumnCount - 1);
  table_->setFixedHeight(table_->horizontalHeader()->sizeHint().height() +
                         std::min(rows, 6) * rowHeight);
  table_->setVisible(rows > 0);

  const auto wrong = std::ranges::find_if(
      runs, [](const Run& run) { return run.verdict && run.verdict->grade != Grade::Pass; });
  if (runs.empty()) {
    status_->setText(tr("Press Run for timings and a verdict on every element."));
  } else if (wrong != runs.end()) {
    status_->clear();
    showError(qt(wrong->title + ": " + describeVerdict(wrong->verdict.value())));
  } else {
    status_->setText(runs[0].verdict ? qt(runs[0].title + ": " + runs[0].verdict->message)
                                     : tr("Not verified."));
  }
}

}  // namespace matlens
