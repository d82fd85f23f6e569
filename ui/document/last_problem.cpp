#include "ui/document/last_problem.h"

#include <QFileInfo>
#include <QSettings>

#include "ui/base/strings.h"
#include "ui/document/examples.h"

namespace matlens {
namespace {

constexpr const char* workKey = "lastProblem";
constexpr const char* recentKey = "recentFiles";
constexpr int mostRecentFiles = 9;  // Each has a digit as its key in the menu.

SavedWork lastWork() {
  return deserialize(QSettings().value(workKey).toString().toStdString())
      .value_or(SavedWork{firstExample()});
}

}  // namespace

ProblemText lastProblem() { return lastWork().text; }

LastProblemKeeper::LastProblemKeeper(Document& document, WorkFile& work) : work_(work) {
  for (const Report& report : lastWork().pinned) work.pin(report);
  pause_.setSingleShot(true);
  pause_.setInterval(1000);
  QObject::connect(&document, &Document::problemChanged, &pause_, qOverload<>(&QTimer::start));
  QObject::connect(&work, &WorkFile::pinsChanged, &pause_, qOverload<>(&QTimer::start));
  QObject::connect(&work, &WorkFile::stateChanged, &pause_, qOverload<>(&QTimer::start));
  QObject::connect(&pause_, &QTimer::timeout, &pause_, [this] { store(); });
}

LastProblemKeeper::~LastProblemKeeper() { store(); }

void LastProblemKeeper::store() const {
  SavedWork work = work_.contents();
  work.report.reset();
  if (work_.pinsAreSaved()) work.pinned.clear();
  QSettings().setValue(workKey, qt(serialize(work)));
}

QStringList recentFiles() { return QSettings().value(recentKey).toStringList(); }

void addRecentFile(const QString& path) {
  QStringList paths = QStringList{QFileInfo(path).absoluteFilePath()} + recentFiles();
  paths.removeDuplicates();
  QSettings().setValue(recentKey, paths.mid(0, mostRecentFiles));
}

void clearRecentFiles() { QSettings().remove(recentKey); }

}  // namespace matlens
