#include "ui/window/results_panel.h"

#include <QHeaderView>
#include <QStyledItemDelegate>

#include "engine/sweep/kernel_run.h"
#include "ui/document/background_run.h"
#include "ui/document/work_file.h"
#include "ui/scenes/draw.h"

namespace matlens {
namespace {

constexpr int rowHeight = 25;
constexpr int mostRows = 8;  // More would leave the tabs too little of 720 pixels.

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

ResultsPanel::ResultsPanel(Document& document, WorkFile& work, BackgroundRun& run,
                           QMenu* exportMenu)
    : document_(document),
      work_(work),
      cancel_(makeButton("cancel", tr("Cancel"), [&run] { run.cancel(); })),
      pin_(makeButton("pin", tr("Pin"), [this] { pin(); })),
      unpin_(makeButton("unpin", tr("Unpin"), [this] { unpin(); })) {
  setObjectName("results");
  pin_->setToolTip(tr("Keep these results, to compare later ones with (Ctrl+P)"));
  unpin_->setToolTip(tr("Let go of the selected pinned run, or else of the last one"));
  unfold_->setCheckable(true);
  noticeEnd_.setSingleShot(true);
  noticeEnd_.setInterval(4000);  // Time to read one line.
  auto* exportButton = new QPushButton(tr("Export…"));
  exportButton->setMenu(exportMenu);
  setUpTable();
  QLabel* heading = makeLabel(tr("Results"), "heading");
  QLayout* bar =
      makeRow(nullptr, {6, 0, 0, 0}, 10,
              {heading, {status_, 1}, progress_, cancel_, unfold_, pin_, unpin_, exportButton});
  makeColumn(this, {14, 6, 16, 6}, 3, {bar, banner_, table_});

  connect(table_, &QTableView::activated, this,
          [this](const QModelIndex& index) { activate(index.row()); });
  connect(unfold_, &QPushButton::toggled, this, &ResultsPanel::fit);
  connect(&work, &WorkFile::pinsChanged, this, &ResultsPanel::showResults);
  const auto hideBanner = [this] {
    banner_->hide();
    fit();
  };
  connect(&noticeEnd_, &QTimer::timeout, this, hideBanner);
  connect(&document, &Document::problemChanged, this, hideBanner);
  connect(&document, &Document::noticed, this, [this](const QString& text) { showNotice(text); });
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

void ResultsPanel::setUpTable() {
  table_->setModel(&model_);
  table_->setItemDelegate(new ResultsDelegate(table_));
  styleAsList(*table_, rowHeight);
  table_->setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
  QHeaderView* header = table_->horizontalHeader();
  header->setDefaultAlignment(Qt::AlignLeft | Qt::AlignVCenter);
  header->setSectionResizeMode(ResultsTable::Median, QHeaderView::Stretch);
  header->setSectionResizeMode(ResultsTable::Grade, QHeaderView::Fixed);
  header->resizeSection(ResultsTable::Grade, 104);
  // The headings of pinned runs span the row, and must not widen its first column.
  header->setSectionResizeMode(ResultsTable::Name, QHeaderView::Fixed);
}

void ResultsPanel::setRoom(Room room) {
  room_ = room;
  fit();
}

void ResultsPanel::fit() {
  const bool hasRows = model_.rowCount({}) > 0;
  const bool tabled = room_ == Room::Table || (room_ == Room::Line && unfold_->isChecked());
  const SharedResults results = document_.results();
  table_->setVisible(hasRows && tabled);
  unfold_->setVisible(hasRows && room_ == Room::Line);
  pin_->setVisible(results && !work_.isPinned(results->report));
  unpin_->setVisible(tabled && !work_.pinned().empty());
  const bool hasNews = results || !cancel_->isHidden() || !banner_->isHidden();
  if (parentWidget() != nullptr)
    setVisible(room_ == Room::Table || (room_ == Room::Line && hasNews));
}

void ResultsPanel::showError(const QString& text) {
  noticeEnd_.stop();
  banner_->showError(text);
  fit();
}

void ResultsPanel::showNotice(const QString& text, bool brief) {
  brief ? noticeEnd_.start() : noticeEnd_.stop();
  banner_->showNotice(text);
  fit();
}

void ResultsPanel::pin() {
  if (const SharedResults results = document_.results()) work_.pin(results->report);
}

void ResultsPanel::unpin() {
  work_.unpin(model_.pinAt(table_->currentIndex().row()).value_or(work_.pinned().size() - 1));
}

void ResultsPanel::activate(int row) {
  const std::optional<size_t> pinned = model_.pinAt(row);
  if (!pinned) return emit runActivated(row);
  if (const QString note = work_.recall(*pinned); !note.isEmpty()) showNotice(note);
}

void ResultsPanel::showRunning(bool running) {
  progress_->setValue(0);
  progress_->setVisible(running);
  cancel_->setVisible(running);
  if (!running) return showResults();
  banner_->hide();
  status_->setText(tr("Starting…"));
  fit();
}

void ResultsPanel::showResults() {
  const SharedResults results = document_.results();
  model_.setReports(results ? results->report : Report(), work_.pinned());
  const std::vector<Run>& runs = model_.report().runs;
  const int rows = model_.rowCount({});
  table_->clearSpans();
  int nameWidth = 70;
  for (int row = 0; row < rows; ++row) {
    const std::optional<int> span = model_.spanAt(row);
    if (span) table_->setSpan(row, *span, 1, ResultsTable::ColumnCount - *span);
    if (span != 0)
      nameWidth = std::max(nameWidth,
                           table_->sizeHintForIndex(model_.index(row, ResultsTable::Name)).width());
  }
  table_->setColumnWidth(ResultsTable::Name, std::min(nameWidth + 4, 220));
  table_->setFixedHeight(table_->horizontalHeader()->sizeHint().height() +
                         std::min(rows, mostRows) * rowHeight);
  fit();
  showVerdict(runs);
}

void ResultsPanel::showVerdict(const std::vector<Run>& runs) {
  if (runs.empty())
    return status_->setText(tr("Press Run for timings and a verdict on every element."));
  // The worst comes first, and then the user's own.
  const Run& run = *std::ranges::max_element(runs, {}, [](const Run& each) {
    return std::pair(each.verdict.value_or(Verdict()).grade,
                     each.backend == "file" || each.backend == kernelBackend);
  });
  if (!run.verdict) return status_->setText(tr("Not verified."));
  const Verdict& verdict = *run.verdict;
  const QString said = qt(run.title + ": " + describeVerdict(verdict));
  // The line beside the heading holds about this much in the smallest window. The banner wraps.
  const bool brief = verdict.grade == Grade::Pass && said.size() <= 100;
  status_->setText(brief ? said : QString());
  if (verdict.grade != Grade::Pass) return showError(said);
  QStringList notes = qt(verdict.blindSpots);
  if (!brief) notes.prepend(said);
  if (!notes.isEmpty()) showNotice(notes.join(' '));
}

}  // namespace matlens
