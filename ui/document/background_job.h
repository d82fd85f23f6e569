#pragma once

#include <QTimer>
#include <future>
#include <memory>
#include <optional>
#include <thread>

#include "engine/core/progress.h"

namespace matlens {

/// Work off the window's thread, one piece at a time. A cancelled piece's result is dropped.
class BackgroundJob : public QObject {
  Q_OBJECT

 public:
  BackgroundJob();
  ~BackgroundJob() override;

  bool isRunning() const { return progress_ != nullptr; }
  void cancel();

  /// Cancels what is running. `work(Progress&)` returns a Result and must own all that it uses;
  /// `take` gets its value on the window's thread.
  template <class Work, class Take>
  void start(Work work, Take take) {
    launch(
        [work = std::move(work), take = std::move(take)](Progress& progress) -> Result<Handover> {
          MATLENS_TRY(auto value, work(progress));
          return [take, held = std::make_shared<decltype(value)>(std::move(value))] {
            take(std::move(*held));
          };
        });
  }

 signals:
  void started();
  void progressed(const QString& stage, double fraction);
  /// With the reason, if there was no result.
  void finished(const std::optional<matlens::Error>& error);
  /// From the worker's thread, also after a cancelled piece.
  void workerEnded(QPrivateSignal);

 private:
  using Handover = std::function<void()>;

  void launch(std::function<Result<Handover>(Progress&)> work);
  void deliver();
  void finish(const std::optional<Error>& error);

  std::shared_ptr<Progress> progress_;
  QTimer poll_;
  std::future<Result<Handover>> outcome_;
  std::jthread worker_;
};

}  // namespace matlens
