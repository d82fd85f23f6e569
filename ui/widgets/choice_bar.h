#pragma once

#include <QWidget>

class QButtonGroup;

namespace matlens {

/// A row of buttons of which one is down. Each is named `objectName` and its position.
class ChoiceBar : public QWidget {
  Q_OBJECT

 public:
  ChoiceBar(const QString& objectName, const QString& purpose, const QStringList& choices);

  int current() const;
  void choose(int choice);

 signals:
  void chosen();

 private:
  QButtonGroup* buttons_;
};

}  // namespace matlens
