#pragma once

#include "engine/backends/backend.h"
#include "engine/sweep/kernel_choice.h"
#include "ui/widgets/widgets.h"

class QSpinBox;

namespace matlens {

/// How to run: the back ends, threads, samples and GPU.
class RunForm : public QWidget {
  Q_OBJECT

 public:
  RunForm(std::span<const Backend> backends, RunOptions options);

  RunOptions options() const;
  /// The foreign kernel that runs beside the back ends, if one is ticked.
  std::optional<KernelChoice> kernel() const;
  /// Adds it to the back ends, ticked. Only a click of the user's may lead here.
  void setKernel(const KernelChoice& kernel);

 signals:
  void gpuMathChanged();
  /// Asks the window to run the problem, and to turn to the tab of this name.
  void runRequested(const QString& view);

 private:
  RunOptions initial_;
  QSpinBox* threads_;
  QSpinBox* repeats_;
  QCheckBox* verify_ = new QCheckBox(tr("Verify every element"));
  QSpinBox* gpu_;
  QComboBox* gpuMath_ = shrinkable(makeComboBox(
      "gpuMath", tr("GPU arithmetic"), {tr("full"), tr("TF32 inputs"), tr("16-bit sums")}));
  QCheckBox* coldCache_ = new QCheckBox(tr("Empty its cache before each call"));
  QCheckBox* runsKernel_ = shrinkable(named("runsKernel", new QCheckBox));
  std::vector<QCheckBox*> backends_;
  KernelChoice kernel_;
};

}  // namespace matlens
