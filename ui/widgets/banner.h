#pragma once

#include <functional>

#include "ui/widgets/widgets.h"

namespace matlens {

/// A message in place, instead of a dialog, with buttons for what can be done about it.
class Banner : public QFrame {
  Q_OBJECT

 public:
  explicit Banner(const QString& objectName);

  // These show the banner, without buttons.
  void showError(const QString& text) { present(text, "error"); }
  void showNotice(const QString& text) { present(text, "notice"); }

  void addButton(const QString& text, const std::function<void()>& action);
  QString text() const { return label_->text(); }

 private:
  void present(const QString& text, const char* kind);

  QLabel* label_ = shrinkable(makeLabel({}));
  QGridLayout* buttons_ = makeLayout<QGridLayout>(nullptr, {}, 6);
  int nextCell_ = 0;
};

}  // namespace matlens
