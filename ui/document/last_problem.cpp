#include "ui/document/last_problem.h"

#include <QSettings>

#include "ui/document/examples.h"
#include "ui/strings.h"

namespace matlens {
namespace {

constexpr const char* key = "lastProblem";

}  // namespace

ProblemText lastProblem() {
  const Result<SavedWork> work = deserialize(QSettings().value(key).toString().toStdString());
  return work ? work->text : firstExample();
}

LastProblemKeeper::LastProblemKeeper(Document& document) : document_(document) {
  pause_.setSingleShot(true);
  pause_.setInterval(1000);
  QObject::connect(&document, &Document::problemChanged, &pause_, qOverload<>(&QTimer::start));
  QObject::connect(&pause_, &QTimer::timeout, &pause_, [this] { store(); });
}

LastProblemKeeper::~LastProblemKeeper() { store(); }

void LastProblemKeeper::store() const {
  QSettings().setValue(key, qt(serialize({withAbsolutePaths(document_.text()), std::nullopt})));
}

}  // namespace matlens
