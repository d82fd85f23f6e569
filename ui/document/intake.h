#pragma once

#include <QStringList>

#include "ui/document/document.h"

// What dropped files and pasted text do to the problem.
namespace matlens {

/// They fill A, B and the output to check, in that order. A file whose tensors are named A, B, and
/// perhaps C and Out, fills those; from any other with several tensors the user chooses one.
void takeTensorFiles(Document& document, const QStringList& paths);

/// An error message becomes its problem. Cells, or a printed array, fill the next free operand.
Result<void> takeText(Document& document, const QString& text);

/// For a paste into one operand's field. Returns false for text that the field can take as it is.
bool takePaste(Document& document, std::string ProblemText::* field, const QString& text);

/// Asks for a file, and then for one of its tensors. Returns an operand, or nothing if cancelled.
QString chooseTensorFile(QWidget* parent, const QString& title);

}  // namespace matlens
