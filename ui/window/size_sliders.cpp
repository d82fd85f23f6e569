#include "ui/window/size_sliders.h"

#include "engine/core/number_text.h"
#include "ui/document/document.h"

namespace matlens {
namespace {

/// Small sizes one by one, then those that models use. Position 0 is for an unknown size.
constexpr auto stops =
    std::to_array<Index>({1,  2,  3,   4,   5,   6,   7,   8,   10,   12,   16,   24,   32,  48,
                          64, 96, 128, 192, 256, 384, 512, 768, 1024, 2048, 3072, 4096, 8192});
/// The field for all sizes takes any further names.
constexpr size_t mostRows = 12;

int positionOf(const NamedSize& name) {
  if (!name.bound) return 0;
  return std::max(static_cast<int>(std::ranges::upper_bound(stops, name.size) - stops.begin()), 1);
}

}  // namespace

SizeSliders::SizeSliders(Document& document, QWidget& before)
    : QWidget(before.parentWidget()), document_(document), before_(&before) {
  grid_->setHorizontalSpacing(8);
  grid_->setColumnStretch(1, 1);
  connect(&document, &Document::problemChanged, this, &SizeSliders::refresh);
  refresh();
}

void SizeSliders::addRow() {
  const size_t index = rows_.size();
  const Row& row =
      rows_.emplace_back(Row{{}, makeLabel({}), new QSlider(Qt::Horizontal), new QLineEdit});
  row.slider->setRange(0, stops.size());
  row.slider->setPageStep(4);
  row.number->setFixedWidth(60);
  row.number->setAlignment(Qt::AlignRight);
  row.number->setPlaceholderText("?");
  row.number->setStyleSheet("padding: 1px 4px");
  grid_->addWidget(row.label, static_cast<int>(index), 0);
  grid_->addWidget(row.slider, static_cast<int>(index), 1);
  grid_->addWidget(row.number, static_cast<int>(index), 2);
  // The window's other widgets are older, and would come first.
  setTabOrder(index == 0 ? before_ : rows_[index - 1].number, row.slider);
  setTabOrder(row.slider, row.number);

  connect(row.slider, &QSlider::valueChanged, this, [this, index](int position) {
    bind(index, position == 0 ? std::nullopt : std::optional(stops[position - 1]));
  });
  connect(row.number, &QLineEdit::textEdited, this, [this, index](const QString& text) {
    const Result<Index> size = parseInteger(text.toStdString(), 0, maxElements);
    const bool unknown = text.trimmed().isEmpty() || text.trimmed() == "?";
    if (size || unknown) bind(index, size ? std::optional(*size) : std::nullopt);
    setStyleProperty(*rows_[index].number, "invalid", !size && !unknown);
  });
  connect(row.number, &QLineEdit::editingFinished, this, &SizeSliders::refresh);
}

void SizeSliders::bind(size_t row, std::optional<Index> size) {
  const std::string name = rows_[row].name;
  document_.edit(withSize(document_.text(), name, size), tr("Set %1").arg(qt(name)),
                 "size " + qt(name));
}

void SizeSliders::refresh() {
  const SharedSnapshot& snapshot = document_.snapshot();
  const std::vector<NamedSize> names =
      snapshot ? snapshot->problem.names : std::vector<NamedSize>();
  while (rows_.size() < std::min(names.size(), mostRows)) addRow();
  setHidden(names.empty());
  for (size_t index = 0; index < rows_.size(); ++index) {
    auto& [name, label, slider, number] = rows_[index];
    for (QWidget* widget : std::initializer_list<QWidget*>{label, slider, number})
      widget->setHidden(index >= names.size());
    if (index >= names.size()) continue;
    name = names[index].name;
    label->setText(fontMetrics().elidedText(qt(name), Qt::ElideRight, 64));
    named("slider " + qt(name), slider, tr("Size of %1").arg(qt(name)));
    named("size " + qt(name), number, tr("Size of %1, as a number").arg(qt(name)));
    const QSignalBlocker blocker(slider);
    slider->setValue(positionOf(names[index]));
    const QString text = names[index].bound ? QString::number(names[index].size) : QString();
    if (number->text() != text) number->setText(text);
    setStyleProperty(*number, "invalid", false);
  }
}

}  // namespace matlens
