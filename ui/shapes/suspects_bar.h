#pragma once

#include "engine/plan/fixes.h"
#include "ui/widgets/widgets.h"

namespace matlens {

class Document;

/// A quiet line about a product that is legal but suspect, with a button for the likely intent.
class SuspectsBar : public QWidget {
  Q_OBJECT

 public:
  explicit SuspectsBar(Document& document);

  /// Hides itself if nothing is suspect.
  void refresh();

 private:
  Document& document_;
  QLabel* label_ = shrinkable(named("suspects", makeLabel({}, "caption")));
  QPushButton* button_;
  Fix fix_;
};

}  // namespace matlens
