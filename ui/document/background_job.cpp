#include "ui/document/background_job.h"

#include "engine/platform/exit_guard.h"
#include "ui/base/strings.h"

namespace matlens {

BackgroundJob::BackgroundJob() {
  connect(this, &BackgroundJob::workerEnded, this, &BackgroundJob::deliver, Qt::QueuedConnection);
  poll_.setInterval(50);  // Often enough for a progress bar to look smooth.
  connect(&poll_, &QTimer::timeout, this,
          [this] { emit progressed(qt(progress_->stage()), progress_->fraction()); });
}

BackgroundJob::~BackgroundJob() {
  if (progress_) progress_->cancel();
}

void BackgroundJob::launch(std::function<Result<Handover>(Progress&)> work) {
  cancel();
  progress_ = std::make_shared<Progress>();
  std::packaged_task<Result<Handover>()> task([work = std::move(work), progress = progress_] {
    return progress->check().and_then([&] { return work(*progress); });
  });
  outcome_ = task.get_future();
  worker_ = std::jthread([this, task = std::move(task), previous = std::move(worker_)]() mutable {
    // A new piece waits until a cancelled one has stopped and freed its memory.
    if (previous.joinable()) previous.join();
    ExitGuard::watch([&] { std::exchange(task, {})(); });
    emit workerEnded({});
  });
  poll_.start();
  emit started();
}

void BackgroundJob::deliver() {
  if (!outcome_.valid() || outcome_.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
    return;
  const Result<Handover> outcome = outcome_.get();
  const std::shared_ptr<Progress> progress = progress_;
  if (outcome) (*outcome)();
  // Taking the value may have started the next piece.
  if (progress == progress_) finish(outcome ? std::nullopt : std::optional(outcome.error()));
}

void BackgroundJob::cancel() {
  if (!isRunning()) return;
  progress_->cancel();
  finish(progress_->check().error());
}

void BackgroundJob::finish(const std::optional<Error>& error) {
  poll_.stop();
  progress_.reset();
  outcome_ = {};
  emit finished(error);
}

}  // namespace matlens
