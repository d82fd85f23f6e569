#pragma once

#include "ui/widgets/widgets.h"

namespace matlens {

class Document;

/// Names another kernel's output, and the arithmetic that it means to use.
class CheckBar : public QWidget {
  Q_OBJECT

 public:
  explicit CheckBar(Document& document);

 private:
  void setOutput(const QString& operand);
  void refresh();

  Document& document_;
  QLineEdit* output_ = named("check", new QLineEdit);
  QComboBox* arithmetic_ = named("arithmetic", new QComboBox);
};

}  // namespace matlens
