#include "engine/backends/naive_backend.h"

#include "engine/platform/processor.h"
#include "engine/verify/reference.h"

namespace matlens {
namespace {

Problem problemOf(const Matmul& operation) {
  const auto& [alpha, beta, addend] = operation.epilogue;
  const auto operand = [](const Matmul::Factor& factor) {
    return Operand{factor.shape, {}, factor.transpose, factor.conjugate};
  };
  return {operand(operation.a),
          operand(operation.b),
          addend ? std::optional(Operand{*addend}) : std::nullopt,
          operation.heads,
          operation.kvHeads,
          operation.split,
          alpha,
          beta,
          operation.dtype};
}

Result<std::unique_ptr<Execution>> prepare(const Job& job) {
  const char* route = isDoublePrecision(job.operation.dtype) ? "Plain loops in double-double."
                                                             : "Plain loops in float64.";
  return hostExecution(
      route, [&job, reference = Reference(problemOf(job.operation), job.operands)] {
        const auto computeTiles = [&](Index begin, Index end) {
          reference.computeTiles(begin, end, Reference::Detail::ValuesOnly, *job.progress,
                                 [&](Index first, auto row) { storeValues(row, job.out, first); });
        };
        // It fails only when cancelled, which the caller sees for itself.
        std::ignore = forEachRange(reference.tileCount(), reference.tilesPerTask(),
                                   job.options.threads, *job.progress, computeTiles);
      });
}

}  // namespace

Backend naiveBackend() {
  return {"naive", "Naive reference",
          [](const RunOptions&) -> Result<std::string> { return processorName(); }, prepare};
}

}  // namespace matlens
