#include "ui/views/results_model.h"

#include "ui/strings.h"
#include "ui/theme.h"

namespace matlens {

void ResultsModel::setReport(Report report) {
  beginResetModel();
  report_ = std::move(report);
  endResetModel();
}

int ResultsModel::rowCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : static_cast<int>(report_.runs.size() + report_.skipped.size());
}

int ResultsModel::columnCount(const QModelIndex& parent) const {
  return parent.isValid() ? 0 : ResultsTable::ColumnCount;
}

QVariant ResultsModel::data(const QModelIndex& index, int role) const {
  if (!index.isValid()) return {};
  const auto row = static_cast<size_t>(index.row());
  if (row < report_.runs.size()) return runData(report_.runs[row], index.column(), role);
  const SkippedBackend& skipped = report_.skipped[row - report_.runs.size()];
  if (role == Qt::ForegroundRole) return theme().muted;
  if (role != Qt::DisplayRole || index.column() > 1) return {};
  return index.column() == 0 ? qt(skipped.title) : tr("Not available. %1").arg(qt(skipped.reason));
}

QVariant ResultsModel::runData(const Run& run, int column, int role) const {
  if (role == Qt::DisplayRole) return qt(ResultsTable::row(report_, run)[column]);
  if (role == Qt::ToolTipRole) {
    const bool ofVerdict = run.verdict && column >= ResultsTable::LargestError;
    return "<p>" +
           qt(ofVerdict ? describeVerdict(*run.verdict) : describeMethod(run)).toHtmlEscaped() +
           "</p>";
  }
  if (role == GradeRole && column == ResultsTable::Grade && run.verdict)
    return static_cast<int>(run.verdict->grade);
  if (role == BarRole && column == ResultsTable::Median && !run.timing.samples.empty()) {
    double slowest = 1e-12;
    for (const Run& other : report_.runs) slowest = std::max(slowest, other.timing.median());
    return run.timing.median() / slowest;
  }
  return {};
}

QVariant ResultsModel::headerData(int section, Qt::Orientation orientation, int role) const {
  if (orientation != Qt::Horizontal) return {};
  if (role == Qt::DisplayRole) return qt(ResultsTable::headings()[section]);
  if (role != Qt::ToolTipRole) return {};
  switch (section) {
    case ResultsTable::Spread:
      return tr("The middle half of the samples, as a share of the median");
    case ResultsTable::Gbps:
      return tr("Reading each operand once and writing Out once");
    case ResultsTable::SpeedUp:
      return tr("How many times faster than the naive reference");
    case ResultsTable::LargestError:
      return tr("The largest absolute difference from the reference");
    case ResultsTable::Share:
      return tr("The largest error as a share of what rounding allows for that element");
    default:
      return {};
  }
}

}  // namespace matlens
