#include "ui/verify/sweep_form.h"

#include <QFileDialog>

#include "engine/backends/backend.h"

namespace matlens {
namespace {

/// More would not be drawn within a frame.
constexpr Index mostCasesShown = 5000;

QComboBox* makeChoice(const QString& objectName, std::span<const std::string_view> names) {
  QComboBox* box = shrinkable(makeComboBox(objectName, {}));
  for (const std::string_view name : names) box->addItem(qt(name));
  return box;
}

/// Empty for the first choice, which is the default.
std::string choiceOf(const QComboBox& box) {
  return box.currentIndex() == 0 ? "" : box.currentText().toStdString();
}

QLayout* arrange(const std::vector<QCheckBox*>& boxes, int columns) {
  auto* grid = makeLayout<QGridLayout>(nullptr, {}, 3);
  for (int i = 0; i < std::ssize(boxes); ++i) grid->addWidget(boxes[i], i / columns, i % columns);
  return grid;
}

std::string namesOf(const std::vector<QCheckBox*>& boxes, bool checked) {
  QStringList names;
  for (const QCheckBox* box : boxes) {
    if (box->isChecked() == checked) names.append(box->objectName());
  }
  return names.join(',').toStdString();
}

}  // namespace

SweepForm::SweepForm()
    : subject_(makeChoice("sweepSubject", {})),
      dialect_(makeChoice("sweepDialect", dialectNames)),
      arithmetic_(makeChoice("sweepArithmetic", intendedNames)) {
  subject_->addItem(tr("Your own kernel"));
  for (const Backend& backend : builtInBackends())
    subject_->addItem(qt(backend.title), qt(backend.name));
  auto* grid = makeLayout<QGridLayout>(this, {0, 0, 10, 0}, 0);
  addLabelled(*grid, 0, 0, 2, tr("What to test"), subject_);
  grid->addWidget(kernelFields_, 2, 0, 1, 2);

  auto* kernel = makeLayout<QGridLayout>(kernelFields_, {}, 0);
  QLayout* row = makeKernelRow();
  addLabelled(*kernel, 0, 0, 2, tr("Library, or file.py:function"), fields_["kernel"], row);
  addLabelled(*kernel, 2, 0, 1, tr("Python"), makeField("python", "python3"));
  addLabelled(*kernel, 2, 1, 1, tr("Torch device"), makeField("torch", tr("use NumPy")));
  addLabelled(*kernel, 4, 0, 1, tr("Meant arithmetic"), arithmetic_);
  addLabelled(*kernel, 4, 1, 1, tr("Timeout, seconds"), makeField("timeout", "10"));

  for (const DType type : allDTypes)
    types_.push_back(named(qt(traits(type).name), new QCheckBox(qt(traits(type).name))));
  addLabelled(*grid, 3, 0, 2, tr("Types"), types_.front(), arrange(types_, 3));
  const std::array<QString, featureNames.size()> titles{
      tr("Batches"),    tr("Broadcasts"),    tr("Vectors"),       tr("Empty axes"),
      tr("Transposes"), tr("Other strides"), tr("NaN, infinity"), tr("Large sizes"),
      tr("Heads"),      tr("Alpha, addend"), tr("Gradients"),     tr("2³¹ elements")};
  for (size_t i = 0; i < titles.size(); ++i)
    features_.push_back(named(qt(featureNames[i]), new QCheckBox(titles[i])));
  addLabelled(*grid, 5, 0, 2, tr("Include"), features_.front(), arrange(features_, 2));
  addLabelled(*grid, 7, 0, 1, tr("Dialect"), dialect_);
  addLabelled(*grid, 7, 1, 1, tr("Multiples, M N K"), makeField("multiple", "1"));
  addLabelled(*grid, 9, 0, 1, tr("Cases"),
              makeField("cases", QString::number(SweepRequest().cases)));
  addLabelled(*grid, 9, 1, 1, tr("Seed"), makeField("seed", "0"));
  grid->setRowStretch(11, 1);

  connect(subject_, &QComboBox::currentIndexChanged, this, &SweepForm::showSubject);
  showSubject();
}

QLineEdit* SweepForm::makeField(const std::string& name, const QString& placeholder) {
  auto* field = fields_[name] = shrinkable(named("sweep-" + qt(name), new QLineEdit));
  field->setPlaceholderText(placeholder);
  field->setAcceptDrops(false);  // A dropped file goes to the window.
  connect(field, &QLineEdit::returnPressed, this, &SweepForm::submitted);
  connect(field, &QLineEdit::textChanged, field,
          [field] { setStyleProperty(*field, "invalid", false); });
  return field;
}

QLayout* SweepForm::makeKernelRow() {
  QToolButton* browse = makeToolButton("browseKernel", "…", tr("Choose a kernel's file"));
  connect(browse, &QToolButton::clicked, this, [this] {
    const QString path = QFileDialog::getOpenFileName(this, tr("Choose a kernel"), {},
                                                      tr("Kernels (*.so *.so.* *.py)"));
    if (!path.isEmpty()) chooseKernel(path);
  });
  return makeRow(nullptr, {}, 4, {{makeField("kernel", tr("Drop a .so or .py file")), 1}, browse});
}

void SweepForm::showSubject() {
  kernelFields_->setVisible(testsKernel());
  const Features features = defaultFeatures(testsKernel());
  for (size_t i = 0; i < features_.size(); ++i) features_[i]->setChecked(features[i]);
  features_[static_cast<size_t>(Feature::Layouts)]->setEnabled(testsKernel());
  for (QCheckBox* type : types_) type->setChecked(!testsKernel() || type == types_.front());
  emit subjectChanged();
}

void SweepForm::chooseKernel(const QString& name) {
  subject_->setCurrentIndex(0);
  fields_["kernel"]->setText(name);
  fields_["kernel"]->setFocus();
}

void SweepForm::chooseBackend(const QString& name) {
  subject_->setCurrentIndex(subject_->findData(name));
}

std::string SweepForm::valueOf(const std::string& name) const {
  return fields_.at(name)->text().toStdString();
}

Result<SweepRequest> SweepForm::request(RunOptions options) {
  SweepText text{.with = namesOf(features_, true),
                 .without = namesOf(features_, false),
                 .multiple = valueOf("multiple"),
                 .cases = valueOf("cases")};
  text.problem.dtype = namesOf(types_, true);
  text.problem.dialect = choiceOf(*dialect_);
  text.problem.seed = valueOf("seed");
  options.backends = {subject_->currentData().toString().toStdString()};
  options.optionalBackends = {};
  const auto parse = [&]() -> Result<SweepRequest> {
    if (testsKernel()) {
      text.kernel = {valueOf("kernel"), valueOf("python"), valueOf("torch"), valueOf("timeout")};
      text.problem.arithmetic = choiceOf(*arithmetic_);
      MATLENS_CHECK(parseKernel(text.kernel));
    }
    if (text.problem.dtype.empty()) return refuse(tr("Tick at least one type."));
    MATLENS_TRY(SweepRequest parsed, parseSweep(text, options));
    if (parsed.cases <= mostCasesShown) return parsed;
    const QString message =
        tr("The window shows up to %1 cases. For more, use matlens-cli sweep.").arg(mostCasesShown);
    return Failure(Error{ErrorCode::Limit, message.toStdString(), "cases"});
  };
  Result<SweepRequest> parsed = parse();
  for (const auto& [name, field] : fields_) {
    setStyleProperty(*field, "invalid", !parsed && parsed.error().field == name);
  }
  return parsed;
}

}  // namespace matlens
