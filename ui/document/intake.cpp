#include "ui/document/intake.h"

namespace matlens {

void takeTensorFiles(Document& document, const QStringList& paths) {
  ProblemText text = document.text();
  const std::array fields{&text.a, &text.b, &text.check};
  // A lone file goes to the first field that has none so far.
  size_t next = 0;
  while (paths.size() == 1 && next < 2 && namesFile(*fields[next])) ++next;
  for (const QString& path : paths) {
    if (next < fields.size()) *fields[next++] = path.toStdString();
  }
  document.edit(text, QObject::tr("Drop files"));
}

Result<void> takeText(Document& /*document*/, const QString& /*text*/) {
  return fail(ErrorCode::Unavailable, "Not built yet.");
}

}  // namespace matlens
