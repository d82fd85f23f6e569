#pragma once

#include <QDialog>

class QTextBrowser;

namespace matlens {

/// The README and the pages under docs/, which are built into the program.
class ManualWindow : public QDialog {
  Q_OBJECT

 public:
  explicit ManualWindow(QWidget* parent);

  /// A page such as "docs/export.md#reports", relative to the one in view, or a web address.
  void follow(const QUrl& link);

 private:
  void style();

  QTextBrowser* browser_;
};

}  // namespace matlens
