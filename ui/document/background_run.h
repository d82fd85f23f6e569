#pragma once

#include "engine/backends/backend.h"
#include "engine/sweep/kernel_choice.h"
#include "ui/document/background_job.h"
#include "ui/document/document.h"

namespace matlens {

/// Runs a document's problem off the window's thread. Editing the problem cancels the run.
class BackgroundRun : public BackgroundJob {
  Q_OBJECT

 public:
  BackgroundRun(Document& document, std::span<const Backend> backends);

  /// With a foreign kernel beside the back ends, if one is given.
  void start(RunOptions options, const std::optional<KernelChoice>& kernel = {});

 private:
  Document& document_;
  std::span<const Backend> backends_;
  Problem problem_;
};

}  // namespace matlens
