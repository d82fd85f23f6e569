#include "ui/window/results_model.h"

#include "engine/core/text.h"
#include "ui/base/strings.h"
#include "ui/base/theme.h"

namespace matlens {

void ResultsModel::setReports(Report present, std::vector<Report> pinned) {
  beginResetModel();
  reports_ = std::move(pinned);
  reports_.insert(reports_.begin(), std::move(present));
  rows_.clear();
  slowest_ = 1e-12;  // Not 0, since it divides.
  for (size_t report = 0; report < reports_.size(); ++report) {
    if (report > 0) rows_.push_back({report});
    for (const Run& run : reports_[report].runs) {
      rows_.push_back({report, &run});
      slowest_ = std::max(slowest_, run.timing.median());
    }
    if (report > 0) continue;
    for (const SkippedBackend& skipped : reports_[0].skipped)
      rows_.push_back({0, nullptr, &skipped});
  }
  endResetModel();
}

std::optional<size_t> ResultsModel::pinAt(int row) const {
  return row >= 0 && rows_[row].report > 0 ? std::optional(rows_[row].report - 1) : std::nullopt;
}

std::optional<int> ResultsModel::spanAt(int row) const {
  return rows_[row].run != nullptr ? std::nullopt
                                   : std::optional(rows_[row].skipped != nullptr ? 1 : 0);
}

int ResultsModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(rows_.size());
}

int ResultsModel::columnCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : ResultsTable::ColumnCount;
}

QVariant ResultsModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  const auto& [number, run, skipped] = rows_[index.row()];
  const Report& report = reports_[number];
  if (run != nullptr) return runData(report, *run, index.column(), role);
  if (role == Qt::ForegroundRole) return skipped != nullptr ? theme().muted : theme().accent;
  if (role == Qt::ToolTipRole && skipped == nullptr)
    return "<p>" + qt(report.command).toHtmlEscaped() + "</p><p>" +
           tr("Double-click to go back to this run.") + "</p>";
  if (role != Qt::DisplayRole || index.column() > spanAt(index.row())) return {};
  if (skipped == nullptr)
    return tr("Pinned: %1%2").arg(qt(describeProblem(report)), comparison(report));
  return index.column() == 0 ? qt(skipped->title)
                             : tr("Not available. %1").arg(qt(skipped->reason));
}

/// Of the first back end that both have timed.
QString ResultsModel::comparison(const Report& pinned) const {
  for (const Run& now : report().runs) {
    const auto then = std::ranges::find(pinned.runs, now.backend, &Run::backend);
    if (then == pinned.runs.end() || then->timing.median() <= 0 || now.timing.median() <= 0)
      continue;
    if (then->timing.samples == now.timing.samples) return tr(" · the run above");
    return tr(" · %1 now takes %2× this time")
        .arg(qt(now.title), qt(formatNumber(now.timing.median() / then->timing.median())));
  }
  return {};
}

QVariant ResultsModel::runData(const Report& report, const Run& run, int column, int role) const {
  if (role == Qt::DisplayRole) return qt(ResultsTable::row(report, run)[column]);
  if (role == Qt::ToolTipRole) {
    const bool ofVerdict = run.verdict && column >= ResultsTable::LargestError;
    return "<p>" +
           qt(ofVerdict ? describeVerdict(*run.verdict) : describeMethod(run)).toHtmlEscaped() +
           "</p>";
  }
  if (role == GradeRole && column == ResultsTable::Grade && run.verdict)
    return static_cast<int>(run.verdict->grade);
  if (role == BarRole && column == ResultsTable::Median && !run.timing.samples.empty())
    return run.timing.median() / slowest_;
  return {};
}

QVariant ResultsModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal) return {};
  if (role == Qt::DisplayRole) return qt(ResultsTable::headings()[section]);
  if (role != Qt::ToolTipRole) return {};
  const QHash<int, QString> tips{
      {ResultsTable::Spread, tr("The middle half of the samples, as a share of the median")},
      {ResultsTable::Gbps, tr("Reading each operand once and writing Out once")},
      {ResultsTable::SpeedUp, tr("How many times faster than the naive reference")},
      {ResultsTable::LargestError, tr("The largest absolute difference from the reference")},
      {ResultsTable::Share,
       tr("The largest error as a share of what rounding allows for that element")}};
  return tips.contains(section) ? tips[section] : QVariant();
}

}  // namespace matlens
