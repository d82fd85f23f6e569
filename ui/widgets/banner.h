#pragma once

#include <QFrame>
#include <functional>

class QGridLayout;
class QLabel;

namespace matlens {

/// A message in place, instead of a dialog, with buttons for what can be done about it.
class Banner : public QFrame {
  Q_OBJECT

 public:
  explicit Banner(const QString& objectName);

  // These show the banner, without buttons.
  void showError(const QString& text);
  void showNotice(const QString& text);

  void addButton(const QString& text, const std::function<void()>& action);
  QString text() const;

 private:
  void present(const QString& text, const char* kind);

  QLabel* label_;
  QGridLayout* buttons_;
  int nextCell_ = 0;
};

}  // namespace matlens
