#include "ui/document/background_job.h"

#include "ui/strings.h"

namespace matlens {

BackgroundJob::BackgroundJob() {
  // A new piece waits until a cancelled one has stopped and freed its memory.
  pool_.setMaxThreadCount(1);
  poll_.setInterval(50);
  connect(&poll_, &QTimer::timeout, this,
          [this] { emit progressed(qt(progress_->stage()), progress_->fraction()); });
}

BackgroundJob::~BackgroundJob() {
  if (progress_) progress_->cancel();
  pool_.waitForDone();
}

void BackgroundJob::launch(std::function<Result<Handover>(Progress&)> work) {
  cancel();
  progress_ = std::make_shared<Progress>();
  pool_.start([this, work = std::move(work), progress = progress_] {
    if (progress->cancelled()) return;
    const auto deliver = [this, progress, outcome = work(*progress)] {
      if (progress != progress_) return;
      if (outcome) (*outcome)();
      // Taking the value may have started the next piece.
      if (progress == progress_) finish(outcome ? std::nullopt : std::optional(outcome.error()));
    };
    QMetaObject::invokeMethod(this, deliver, Qt::QueuedConnection);
  });
  poll_.start();
  emit started();
}

void BackgroundJob::cancel() {
  if (!isRunning()) return;
  progress_->cancel();
  finish(progress_->check().error());
}

void BackgroundJob::finish(const std::optional<Error>& error) {
  poll_.stop();
  progress_.reset();
  emit finished(error);
}

}  // namespace matlens
