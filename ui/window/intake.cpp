#include "ui/window/intake.h"

#include <QApplication>

#include "engine/messages/error_message.h"
#include "ui/base/strings.h"
#include "ui/widgets/tensor_chooser.h"

namespace matlens {
namespace {

Result<void> takeError(Document& document, const std::string& message) {
  MATLENS_TRY(const MessageReading reading, readErrorMessage(message));
  document.edit(reading.text, tr("Paste an error message"));
  if (!reading.notes.empty()) emit document.noticed(qt(reading.notes).join(' '));
  return {};
}

Result<void> takeValues(Document& document, TextField field, const std::string& pasted) {
  ProblemText text = document.text();
  MATLENS_TRY(text.*field, valuesOnOneLine(pasted));
  document.edit(text, tr("Paste values"));
  return {};
}

}  // namespace

void takeTensorFiles(Document& document, const QStringList& paths) {
  ProblemText text = document.text();
  if (paths.size() == 1) {
    if (const auto named = withNamedTensors(text, paths[0].toStdString()))
      return document.edit(*named, tr("Drop files"));
  }
  size_t next = paths.size() == 1 ? nextFreeField(text) : 0;
  for (const QString& path : paths.first(std::min<qsizetype>(paths.size(), tensorFields.size()))) {
    const QString operand = chooseTensor(QApplication::activeWindow(), path);
    if (operand.isEmpty()) return;
    text.*tensorFields[next++] = operand.toStdString();
  }
  document.edit(text, tr("Drop files"));
}

Result<void> takeText(Document& document, const QString& text) {
  const std::string pasted = text.toStdString();
  if (looksLikeError(pasted) || !holdsValues(pasted)) return takeError(document, pasted);
  return takeValues(document, tensorFields[nextFreeField(document.text())], pasted);
}

bool takePaste(Document& document, TextField field, const QString& text) {
  const std::string pasted = text.toStdString();
  const bool isError = looksLikeError(pasted);
  if (!isError && (fitsOneLine(pasted) || !holdsValues(pasted))) return false;
  const Result<void> taken =
      isError ? takeError(document, pasted) : takeValues(document, field, pasted);
  if (!taken) emit document.noticed(qt(taken.error().message));
  return true;
}

}  // namespace matlens
