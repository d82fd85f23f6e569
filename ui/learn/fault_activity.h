#pragma once

#include "ui/learn/activity.h"
#include "ui/learn/animation/fault_scene.h"

namespace matlens::learn {

/// Break it: one of the verifier's faults, switched on for the current problem.
class FaultActivity : public Activity {
  Q_OBJECT

 public:
  explicit FaultActivity(Document& document);

  void refresh() override;
  Slide slide() override;
  void step(int direction) override;
  /// As `findFault`. Returns whether this problem has such a fault.
  bool choose(const QString& words);

 private:
  void showFault(size_t index);

  Document& document_;
  QComboBox* chooser_ = shrinkable(makeComboBox("fault", tr("The fault")));
  std::vector<Fault> faults_;
  std::unique_ptr<FaultScene> scene_;
};

}  // namespace matlens::learn
