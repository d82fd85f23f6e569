#include "ui/learn/fault_activity.h"

#include <QMenu>

#include "ui/learn/lesson.h"

namespace matlens::learn {

FaultActivity::FaultActivity(Document& document) : document_(document) {
  QPushButton* classics = named("classics", new QPushButton(tr("Classic cases…")));
  auto* menu = new QMenu(classics);
  classics->setMenu(menu);
  for (const LessonStep& step : std::ranges::find(lessons(), "faults", &Lesson::name)->steps) {
    if (step.fault.isEmpty()) continue;
    menu->addAction(step.title, this, [this, step] {
      document_.edit(step.problem, step.title);
      choose(step.fault);
    });
  }
  addControl(chooser_, 1);
  addControl(classics);
  connect(chooser_, &QComboBox::activated, this, &FaultActivity::showFault);
}

void FaultActivity::refresh() {
  const QString before = chooser_->currentText();
  faults_ = commonFaults(*document_.snapshot());
  chooser_->clear();
  for (const Fault& fault : faults_) chooser_->addItem(qt(fault.title));
  if (!choose(before)) showFault(0);
}

bool FaultActivity::choose(const QString& words) {
  const size_t index = findFault(faults_, words);
  if (index < faults_.size()) showFault(index);
  return index < faults_.size();
}

void FaultActivity::showFault(size_t index) {
  chooser_->setCurrentIndex(static_cast<int>(index));
  scene_ = faults_.empty() ? nullptr
                           : std::make_unique<FaultScene>(document_.snapshot(), faults_[index]);
  emit changed();
}

void FaultActivity::step(int direction) {
  if (!faults_.empty())
    showFault((chooser_->currentIndex() + direction + chooser_->count()) % chooser_->count());
}

Slide FaultActivity::slide() {
  Slide slide{.title = tr("Break it"), .problem = document_.snapshot()->headline()};
  if (!scene_) {
    slide.text =
        tr("There is nothing to break in this problem. Type shapes that multiply, or choose a "
           "classic case.");
    return slide;
  }
  const Fault& fault = faults_[chooser_->currentIndex()];
  slide.body = scene_.get();
  slide.text = qt(fault.message) + " " + scene_->tally();
  slide.footer = tr("Point at a cell to compare its two sums. The verifier calls this fault “%1”.")
                     .arg(qt(nameOf(fault.cause)));
  slide.step = chooser_->currentIndex();
  slide.steps = chooser_->count();
  return slide;
}

}  // namespace matlens::learn
