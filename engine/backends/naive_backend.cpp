#include "engine/backends/naive_backend.h"

#include "engine/platform/processor.h"

namespace matlens {
namespace {

Result<std::unique_ptr<Execution>> prepare(const Job& job) {
  const char* route = isDoublePrecision(job.problem.dtype) ? "Plain loops in double-double."
                                                           : "Plain loops in float64.";
  return hostExecution(route, [&job, reference = Reference(job.problem, job.operands)] {
    const auto computeTiles = [&](Index begin, Index end) {
      reference.computeTiles(begin, end, Reference::Detail::ValuesOnly, *job.progress,
                             [&](Index first, auto row) { storeValues(row, job.out, first); });
    };
    // It fails only when cancelled, which the caller sees for itself.
    std::ignore = forEachRange(reference.tileCount(), reference.tilesPerTask(), job.options.threads,
                               *job.progress, computeTiles);
  });
}

}  // namespace

Backend naiveBackend() {
  return {"naive", "Naive reference",
          [](const RunOptions&) -> Result<std::string> { return processorName(); }, prepare};
}

}  // namespace matlens
