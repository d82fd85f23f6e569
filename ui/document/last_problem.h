#pragma once

#include <QStringList>
#include <QTimer>

#include "ui/document/work_file.h"

// What the window remembers from one start to the next.
namespace matlens {

/// The problem that the window last showed, or else the first example.
ProblemText lastProblem();

/// Brings back the runs that were pinned. It then stores the problem and the pins shortly after
/// each change, and when it goes out of scope.
class LastProblemKeeper {
 public:
  LastProblemKeeper(Document& document, WorkFile& work);
  ~LastProblemKeeper();

 private:
  void store() const;

  WorkFile& work_;
  QTimer pause_;
};

/// The newest first.
QStringList recentFiles();
void addRecentFile(const QString& path);
void clearRecentFiles();

}  // namespace matlens
