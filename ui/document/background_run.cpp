#include "ui/document/background_run.h"

#include "engine/sweep/kernel_run.h"

namespace matlens {

BackgroundRun::BackgroundRun(Document& document, std::span<const Backend> backends)
    : document_(document), backends_(backends) {
  connect(&document, &Document::problemChanged, this, [this] {
    if (!document_.holds(problem_)) cancel();
  });
}

void BackgroundRun::start(RunOptions options, const std::optional<KernelChoice>& kernel) {
  cancel();
  document_.refresh();
  if (!document_.canRun()) return;
  document_.setResults(nullptr);
  problem_ = document_.snapshot()->problem;
  if (kernel) options.optionalBackends.emplace(options.optionalBackends.begin(), kernelBackend);
  BackgroundJob::start(
      [text = document_.text(), options = std::move(options), kernel,
       backends = backends_](Progress& progress) -> Result<Results> {
        if (!kernel) return runProblem(text, options, progress, backends);
        MATLENS_TRY(KernelResults ran, runWithKernel(text, options, *kernel, progress, backends));
        return std::move(ran.results);
      },
      [this](Results results) {
        document_.setResults(std::make_shared<const Results>(std::move(results)));
      });
}

}  // namespace matlens
