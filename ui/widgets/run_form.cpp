#include "ui/widgets/run_form.h"

#include <QSpinBox>

namespace matlens {
namespace {

QSpinBox* makeCount(const QString& name, const QString& whenZero, int most, int value) {
  QSpinBox* box = shrinkable(named({}, new QSpinBox, name));
  box->setButtonSymbols(QAbstractSpinBox::NoButtons);
  box->setRange(0, most);
  box->setSpecialValueText(whenZero);
  box->setValue(value);
  return box;
}

}  // namespace

RunForm::RunForm(std::span<const Backend> backends, RunOptions options)
    : initial_(std::move(options)),
      threads_(makeCount(tr("Threads"), tr("all cores"), maxThreads, initial_.threads)),
      repeats_(makeCount(tr("Samples"), tr("automatic"), maxRepeats, initial_.repeats)),
      gpu_(makeCount(tr("GPU number"), {}, maxGpuNumber, initial_.gpu.device)) {
  auto* grid = makeLayout<QGridLayout>(this, {}, 0);
  addLabelled(*grid, 0, 0, 1, tr("Threads"), threads_);
  addLabelled(*grid, 0, 1, 1, tr("Samples"), repeats_);
  auto* boxes = makeLayout<QVBoxLayout>(nullptr, {}, 4);
  for (const Backend& backend : backends) {
    auto* box = backends_.emplace_back(named(qt(backend.name), new QCheckBox(qt(backend.title))));
    box->setChecked(std::ranges::count(initial_.backends, backend.name) +
                        std::ranges::count(initial_.optionalBackends, backend.name) >
                    0);
    boxes->addWidget(box);
  }
  runsKernel_->hide();
  boxes->addWidget(runsKernel_);
  verify_->setChecked(initial_.verify);
  boxes->addWidget(verify_);
  addLabelled(*grid, 2, 0, 2, tr("Back ends"), backends_.front(), boxes);

  gpuMath_->setCurrentIndex(static_cast<int>(initial_.gpu.math));
  connect(gpuMath_, &QComboBox::currentIndexChanged, this, &RunForm::gpuMathChanged);
  coldCache_->setChecked(initial_.gpu.coldCache);
  addLabelled(*grid, 4, 0, 1, tr("GPU number"), gpu_);
  addLabelled(*grid, 4, 1, 1, tr("GPU arithmetic"), gpuMath_);
  grid->setRowMinimumHeight(6, 6);
  grid->addWidget(coldCache_, 7, 0, 1, 2);
}

std::optional<KernelChoice> RunForm::kernel() const {
  return runsKernel_->isChecked() ? std::optional(kernel_) : std::nullopt;
}

void RunForm::setKernel(const KernelChoice& kernel) {
  kernel_ = kernel;
  runsKernel_->setText(qt(kernel.title()).replace("&", "&&"));
  runsKernel_->setToolTip("<p>" + qt(kernel.arguments()).toHtmlEscaped() + "</p>");
  runsKernel_->setChecked(true);
  runsKernel_->show();
}

RunOptions RunForm::options() const {
  RunOptions options = initial_;
  options.backends = options.optionalBackends = {};
  for (const QCheckBox* box : backends_) {
    const std::string name = box->objectName().toStdString();
    if (box->isChecked()) options.optionalBackends.push_back(name);
  }
  options.threads = threads_->value();
  options.repeats = repeats_->value();
  options.verify = verify_->isChecked();
  options.gpu = {gpu_->value(), static_cast<GpuMath>(gpuMath_->currentIndex()),
                 coldCache_->isChecked()};
  options.keepErrorMaps = true;
  return options;
}

}  // namespace matlens
