#pragma once

#include <QWidget>

#include "engine/backends/backend.h"

class QCheckBox;
class QSpinBox;

namespace matlens {

/// How to run: the back ends, threads and samples.
class RunForm : public QWidget {
  Q_OBJECT

 public:
  RunForm(std::span<const Backend> backends, RunOptions options);

  RunOptions options() const;

 private:
  RunOptions initial_;
  QSpinBox* threads_;
  QSpinBox* repeats_;
  QCheckBox* verify_;
  std::vector<QCheckBox*> backends_;
};

}  // namespace matlens
