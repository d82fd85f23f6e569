#pragma once

#include <QAbstractTableModel>

#include "engine/report/table.h"

namespace matlens {

/// A row for each run, then one for each back end that was skipped.
class ResultsModel : public QAbstractTableModel {
  Q_OBJECT

 public:
  enum Role {
    BarRole = Qt::UserRole,  ///< The median as a share of the slowest.
    GradeRole,
  };

  void setReport(Report report);
  const Report& report() const { return report_; }

  int rowCount(const QModelIndex& parent) const override;
  int columnCount(const QModelIndex& parent) const override;
  QVariant data(const QModelIndex& index, int role) const override;
  QVariant headerData(int section, Qt::Orientation orientation, int role) const override;

 private:
  QVariant runData(const Run& run, int column, int role) const;

  Report report_;
};

}  // namespace matlens
