#include "ui/shapes/suspects_bar.h"

#include <QPushButton>

#include "engine/plan/suspects.h"
#include "ui/base/strings.h"
#include "ui/document/document.h"
#include "ui/widgets/widgets.h"

namespace matlens {

SuspectsBar::SuspectsBar(Document& document)
    : document_(document), label_(makeLabel({}, "caption")), button_(new QPushButton) {
  label_->setObjectName("suspects");
  label_->setWordWrap(true);
  label_->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Preferred);
  button_->setObjectName("suspectFix");
  auto* layout = makeLayout<QHBoxLayout>(this, {10, 0, 10, 4}, 10);
  layout->addWidget(label_, 1);
  layout->addWidget(button_);
  connect(button_, &QPushButton::clicked, this, [this] {
    const Fix fix = fix_;  // The edit replaces it.
    document_.edit(fix.text, qt(fix.label));
  });
  hide();
}

void SuspectsBar::refresh() {
  const Snapshot& snapshot = *document_.snapshot();
  QStringList messages;
  fix_ = {};
  for (const auto& [id, message, fix] :
       findSuspects(document_.text(), snapshot.problem, snapshot.inference)) {
    messages << qt(message);
    if (fix && fix_.label.empty()) fix_ = *fix;
  }
  setHidden(messages.isEmpty());
  label_->setText(tr("Worth a look: %1").arg(messages.join(' ')));
  button_->setHidden(fix_.label.empty());
  button_->setText(
      fontMetrics().elidedText(qt(fix_.label).section(" → ", 0, 0), Qt::ElideRight, 240));
  button_->setToolTip(qt(fix_.label));
  button_->setAccessibleName(qt(fix_.label));
}

}  // namespace matlens
