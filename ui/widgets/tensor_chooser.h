#pragma once

#include "ui/widgets/widgets.h"

namespace matlens {

/// Asks for one of a file's tensors if it has several. Returns an operand, or nothing if cancelled.
/// A file that cannot be read is passed on, so that its field says why.
QString chooseTensor(QWidget* parent, const QString& path);
/// Asks for the file first.
QString chooseTensorFile(QWidget* parent, const QString& title);

}  // namespace matlens
