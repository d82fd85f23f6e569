#pragma once

#include <QWidget>

#include "engine/backends/backend.h"

class QCheckBox;
class QComboBox;
class QSpinBox;

namespace matlens {

/// How to run: the back ends, threads, samples and GPU.
class RunForm : public QWidget {
  Q_OBJECT

 public:
  RunForm(std::span<const Backend> backends, RunOptions options);

  RunOptions options() const;

 signals:
  void gpuMathChanged();

 private:
  RunOptions initial_;
  QSpinBox* threads_;
  QSpinBox* repeats_;
  QCheckBox* verify_;
  QSpinBox* gpu_;
  QComboBox* gpuMath_;
  QCheckBox* coldCache_;
  std::vector<QCheckBox*> backends_;
};

}  // namespace matlens
