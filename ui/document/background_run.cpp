#include "ui/document/background_run.h"

#include <QtConcurrent/QtConcurrentRun>

#include "ui/strings.h"

namespace matlens {

BackgroundRun::BackgroundRun(Document& document, std::span<const Backend> backends)
    : document_(document), backends_(backends) {
  // A new run waits until a cancelled one has stopped and freed its memory.
  pool_.setMaxThreadCount(1);
  poll_.setInterval(50);
  connect(&poll_, &QTimer::timeout, this,
          [this] { emit progressed(qt(progress_->stage()), progress_->fraction()); });
  connect(&watcher_, &QFutureWatcherBase::finished, this, &BackgroundRun::collect);
  connect(&document, &Document::problemChanged, this, [this] {
    if (isRunning() && (document_.inputError() || document_.snapshot()->problem != problem_))
      cancel();
  });
}

BackgroundRun::~BackgroundRun() {
  if (progress_) progress_->cancel();
}

void BackgroundRun::start(const RunOptions& options) {
  cancel();
  document_.refresh();
  if (!document_.canRun()) return;
  document_.setResults(nullptr);
  problem_ = document_.snapshot()->problem;
  progress_ = std::make_shared<Progress>();
  watcher_.setFuture(QtConcurrent::run(
      &pool_,
      [text = document_.text(), options, progress = progress_,
       backends = backends_]() -> Result<SharedResults> {
        MATLENS_TRY(Results results, runProblem(text, options, *progress, backends));
        MATLENS_CHECK(progress->check());
        return std::make_shared<const Results>(std::move(results));
      }));
  poll_.start();
  emit started();
}

void BackgroundRun::cancel() {
  if (!isRunning()) return;
  progress_->cancel();
  finish(progress_->check().error());
}

void BackgroundRun::collect() {
  if (!isRunning() || !watcher_.isFinished()) return;
  const Result<SharedResults> results = watcher_.result();
  if (results) document_.setResults(*results);
  finish(results ? std::nullopt : std::optional(results.error()));
}

void BackgroundRun::finish(const std::optional<Error>& error) {
  poll_.stop();
  progress_.reset();
  watcher_.setFuture({});  // The future would keep the tensors alive.
  emit finished(error);
}

}  // namespace matlens
