#pragma once

#include "ui/views/view.h"

namespace matlens {

class MemoryView : public View {
  Q_OBJECT

 public:
  explicit MemoryView(Document& document);

  Picture picture(double width) override;

 private:
  void rebuild() override;
};

}  // namespace matlens
