#pragma once

#include <QStringList>

#include "ui/document/document.h"

// What dropped files and pasted text do to the problem.
namespace matlens {

/// They fill A, B and the output to check, in that order.
void takeTensorFiles(Document& document, const QStringList& paths);

Result<void> takeText(Document& document, const QString& text);

}  // namespace matlens
