#pragma once

#include <map>

#include "engine/sweep/sweep_request.h"
#include "ui/widgets/widgets.h"

namespace matlens {

/// What a sweep tests, and on which cases.
class SweepForm : public QWidget {
  Q_OBJECT

 public:
  SweepForm();

  /// Marks the field at fault, if there is one. `options` gives the threads and the GPU.
  Result<SweepRequest> request(RunOptions options);
  bool testsKernel() const { return subject_->currentIndex() == 0; }
  void chooseKernel(const QString& name);
  void chooseBackend(const QString& name);

 signals:
  void subjectChanged();
  /// Enter was pressed in a field.
  void submitted();

 private:
  QLineEdit* makeField(const std::string& name, const QString& placeholder);
  QLayout* makeKernelRow();
  std::string valueOf(const std::string& name) const;
  void showSubject();

  QComboBox* subject_;
  QComboBox* dialect_;
  QComboBox* arithmetic_;
  QWidget* kernelFields_ = new QWidget;
  std::map<std::string, QLineEdit*> fields_;  ///< By Error::field.
  std::vector<QCheckBox*> types_, features_;
};

}  // namespace matlens
