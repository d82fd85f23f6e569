#pragma once

#include <QAbstractTableModel>

#include "engine/report/table.h"

namespace matlens {

/// A row for each run and for each back end that was skipped, then a heading and rows for each
/// pinned report.
class ResultsModel : public QAbstractTableModel {
  Q_OBJECT

 public:
  enum Role {
    BarRole = Qt::UserRole,  ///< The median as a share of the slowest.
    GradeRole,
  };

  void setReports(Report present, std::vector<Report> pinned);
  const Report& report() const { return reports_.front(); }
  /// The pinned report that a row belongs to, if it does.
  std::optional<size_t> pinAt(int row) const;
  /// The column from which a row is one piece of text, if it is.
  std::optional<int> spanAt(int row) const;

  int rowCount(const QModelIndex& parent) const override;
  int columnCount(const QModelIndex& parent) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  struct Row {
    size_t report = 0;
    const Run* run = nullptr;
    const SkippedBackend* skipped = nullptr;
  };

  QVariant runData(const Report& report, const Run& run, int column, int role) const;
  QString comparison(const Report& pinned) const;

  std::vector<Report> reports_{1};  ///< The present one first.
  std::vector<Row> rows_;
  double slowest_ = 0;
};

}  // namespace matlens
