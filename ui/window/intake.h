#pragma once

#include <QStringList>

#include "engine/messages/intake.h"
#include "ui/document/document.h"

// What dropped files and pasted text do to the problem.
namespace matlens {

/// They fill A, B and the output to check, in that order. A file whose tensors are named A, B, and
/// perhaps C and Out, fills those; from any other with several tensors the user chooses one.
void takeTensorFiles(Document& document, const QStringList& paths);

/// An error message becomes its problem. Cells, or a printed array, fill the next free operand.
Result<void> takeText(Document& document, const QString& text);

/// For a paste into one operand's field. Returns false for text that the field can take as it is.
bool takePaste(Document& document, TextField field, const QString& text);

}  // namespace matlens
