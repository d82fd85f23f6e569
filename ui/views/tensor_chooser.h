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

}  // namespace matlens
