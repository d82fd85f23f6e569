#include "ui/shapes/suspects_bar.h"

#include "engine/plan/suspects.h"
#include "ui/document/document.h"

namespace matlens {

SuspectsBar::SuspectsBar(Document& document)
    : document_(document),
      button_(makeButton("suspectFix", {}, [this] { document_.edit(fix_.text, qt(fix_.label)); })) {
  label_->setWordWrap(true);
  makeRow(this, {10, 0, 10, 4}, 10, {{label_, 1}, button_});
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
