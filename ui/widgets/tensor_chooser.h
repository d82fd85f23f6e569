#pragma once

#include <QDialog>

#include "engine/io/contents.h"

class QTreeWidget;

namespace matlens {

/// A searchable list of a file's tensors.
class TensorChooser : public QDialog {
  Q_OBJECT

 public:
  TensorChooser(QWidget* parent, const QString& path, const Contents& contents);

  QString name() const;

 private:
  void filter(const QString& words);

  QTreeWidget* list_;
};

/// Asks for one of a file's tensors if it has several. Returns an operand, or nothing if cancelled.
/// A file that cannot be read is passed on, so that its field says why.
QString chooseTensor(QWidget* parent, const QString& path);
/// Asks for the file first.
QString chooseTensorFile(QWidget* parent, const QString& title);

}  // namespace matlens
