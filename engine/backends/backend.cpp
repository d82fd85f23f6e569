#include "engine/backends/backend.h"

#include "engine/backends/conversion.h"
#include "engine/backends/cpu/cpu_backend.h"
#include "engine/backends/cublas/cublas_backend.h"
#include "engine/backends/eigen/eigen_backend.h"
#include "engine/backends/naive_backend.h"
#include "engine/core/stopwatch.h"

namespace matlens {
namespace {

class HostExecution : public Execution {
 public:
  HostExecution(RunNotes notes, std::function<void()> compute)
      : notes_(std::move(notes)), compute_(std::move(compute)) {}

  Result<double> time(Index calls) override {
    const Stopwatch stopwatch;
    for (Index call = 0; call < calls; ++call) compute_();
    return stopwatch.seconds();
  }

  Result<RunNotes> finish() override { return notes_; }

 private:
  RunNotes notes_;
  std::function<void()> compute_;
};

}  // namespace

std::span<const Backend> builtInBackends() {
  static const std::array backends{withConversions(cpuBackend()), withConversions(eigenBackend()),
                                   naiveBackend(), withConversions(cublasBackend())};
  return backends;
}

std::unique_ptr<Execution> hostExecution(std::string route, std::function<void()> compute,
                                         SumTraits sums) {
  return std::make_unique<HostExecution>(RunNotes{std::move(route), sums}, std::move(compute));
}

}  // namespace matlens
