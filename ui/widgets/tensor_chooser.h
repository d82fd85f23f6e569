#pragma once

#include "ui/widgets/widgets.h"

namespace matlens {

/// Asks for one of a file's tensors if it has several. Returns an operand, or nothing if cancelled.
/// A file that cannot be read is passed on, so that its field says why.
QString chooseTensor(QWidget* parent, const QString& path);
/// Gives a field a button that asks for a file and then for its tensor, under this `title`.
void addTensorChooser(QLineEdit& field, const QString& purpose, const QString& title,
                      const std::function<void(const QString&)>& take);

}  // namespace matlens
