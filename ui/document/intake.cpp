#include "ui/document/intake.h"

#include <QApplication>
#include <QFileDialog>

#include <map>
#include "engine/core/text.h"
#include "engine/io/nested_list.h"
#include "engine/messages/error_message.h"
#include "ui/strings.h"
#include "ui/views/tensor_chooser.h"

namespace matlens {
namespace {

using TextField = std::string ProblemText::*;

constexpr std::array<TextField, 3> operandFields{&ProblemText::a, &ProblemText::b,
                                                 &ProblemText::check};
/// What fits a one-line field, at some 20 characters each.
constexpr Index mostPastedValues = 1500;

/// The first of A and B that is still a shape, or else the output to check.
size_t nextFree(const ProblemText& text) {
  size_t next = 0;
  while (next < 2 && namesFile(text.*operandFields[next])) ++next;
  return next;
}

/// A file that cannot be read is passed on, so that its field says why.
QString chooseTensor(QWidget* parent, const QString& path) {
  const Result<Contents> contents = listTensors(path.toStdString());
  if (!contents || contents->size() < 2) return path;
  TensorChooser chooser(parent, path, *contents);
  return chooser.exec() == QDialog::Accepted ? path + ":" + chooser.name() : QString();
}

std::optional<ProblemText> withNamedTensors(ProblemText text, const std::string& path) {
  constexpr std::array<std::pair<std::string_view, TextField>, 4> roles{
      {{"a", &ProblemText::a},
       {"b", &ProblemText::b},
       {"c", &ProblemText::addend},
       {"out", &ProblemText::check}}};
  std::map<std::string, std::string> names;
  for (const Member& member : listTensors(path).value_or(Contents()))
    names[lowerCase(member.name)] = member.name;
  if (!names.contains("a") || !names.contains("b")) return {};
  // Beside an Out, C is the addend. Alone, it is the output, as in C = A·B.
  if (names.contains("c") && !names.contains("out")) {
    names["out"] = names["c"];
    names.erase("c");
  }
  for (const auto& [role, field] : roles) {
    const auto found = names.find(std::string(role));
    text.*field = found == names.end() ? "" : path + ":" + found->second;
  }
  return text;
}

Result<void> takeError(Document& document, const std::string& message) {
  MATLENS_TRY(const MessageReading reading, readErrorMessage(message));
  document.edit(reading.text, QObject::tr("Paste an error message"));
  QStringList notes;
  for (const std::string& note : reading.notes) notes.append(qt(note));
  if (!notes.isEmpty()) emit document.noticed(notes.join(' '));
  return {};
}

Result<void> takeValues(Document& document, TextField field, const std::string& pasted) {
  const bool isList = isNestedList(pasted);
  // A single row of cells has no line break to show that it is not a shape.
  MATLENS_TRY(const TensorFile values,
              openTensor(isList || spellsValues(pasted) ? pasted : "#\n" + pasted));
  if (elementCount(values.shape) > mostPastedValues) {
    return fail(
        ErrorCode::Limit,
        "Up to {} values can be pasted, and these are {}. Save them as a .csv or .npy file.",
        formatCount(mostPastedValues), formatCount(elementCount(values.shape)));
  }
  ProblemText text = document.text();
  // A printout keeps its own words, which may name its type.
  text.*field = isList ? qt(pasted).simplified().toStdString() : toNestedList(values);
  document.edit(text, QObject::tr("Paste values"));
  return {};
}

bool holdsValues(const std::string& text) {
  return spellsValues(text) || trimmed(text).find('\t') != std::string::npos;
}

}  // namespace

void takeTensorFiles(Document& document, const QStringList& paths) {
  ProblemText text = document.text();
  if (paths.size() == 1) {
    if (const auto named = withNamedTensors(text, paths[0].toStdString()))
      return document.edit(*named, QObject::tr("Drop files"));
  }
  size_t next = paths.size() == 1 ? nextFree(text) : 0;
  for (const QString& path : paths.first(std::min<qsizetype>(paths.size(), operandFields.size()))) {
    const QString operand = chooseTensor(QApplication::activeWindow(), path);
    if (operand.isEmpty()) return;
    text.*operandFields[next++] = operand.toStdString();
  }
  document.edit(text, QObject::tr("Drop files"));
}

Result<void> takeText(Document& document, const QString& text) {
  const std::string pasted = text.toStdString();
  if (looksLikeError(pasted) || !holdsValues(pasted)) return takeError(document, pasted);
  return takeValues(document, operandFields[nextFree(document.text())], pasted);
}

bool takePaste(Document& document, TextField field, const QString& text) {
  const std::string pasted = text.toStdString();
  const bool isError = looksLikeError(pasted);
  const bool fitsField = trimmed(pasted).find_first_of("\t\r\n") == std::string::npos &&
                         text.size() < 20 * mostPastedValues;
  if (!isError && (fitsField || !holdsValues(pasted))) return false;
  const Result<void> taken =
      isError ? takeError(document, pasted) : takeValues(document, field, pasted);
  if (!taken) emit document.noticed(qt(taken.error().message));
  return true;
}

QString chooseTensorFile(QWidget* parent, const QString& title) {
  const QString path = QFileDialog::getOpenFileName(
      parent, title, {},
      QObject::tr("Tensors (*.npy *.npz *.safetensors *.csv *.tsv *.txt *.bin);;All files (*)"));
  return path.isEmpty() ? path : chooseTensor(parent, path);
}

}  // namespace matlens
