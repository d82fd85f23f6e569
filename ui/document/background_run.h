#pragma once

#include <QFutureWatcher>
#include <QThreadPool>
#include <QTimer>

#include "ui/document/document.h"

namespace matlens {

/// Runs a document's problem off the window's thread. Editing the problem cancels the run.
class BackgroundRun : public QObject {
  Q_OBJECT

 public:
  BackgroundRun(Document& document, std::span<const Backend> backends);
  ~BackgroundRun() override;

  bool isRunning() const { return progress_ != nullptr; }
  void start(const RunOptions& options);
  void cancel();

 signals:
  void started();
  void progressed(const QString& stage, double fraction);
  /// With the reason, if the run gave no results.
  void finished(const std::optional<matlens::Error>& error);

 private:
  void collect();
  void finish(const std::optional<Error>& error);

  Document& document_;
  std::span<const Backend> backends_;
  Problem problem_;
  std::shared_ptr<Progress> progress_;
  QFutureWatcher<Result<SharedResults>> watcher_;
  QTimer poll_;
  QThreadPool pool_;
};

}  // namespace matlens
