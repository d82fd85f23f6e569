#include "engine/backends/naive_backend.h"

#include "engine/operations/product/product_oracle.h"
#include "engine/operations/reference.h"
#include "engine/platform/processor.h"

namespace matlens {

Backend naiveBackend(const std::shared_ptr<const Oracle>& oracle) {
  const auto prepare = [oracle](const Job& job) -> Result<std::unique_ptr<Execution>> {
    const Reference reference(
        oracle ? oracle : std::make_shared<ProductOracle>(job.operation, job.operands));
    const char* route = isDoublePrecision(job.operation.dtype) ? "Plain loops in double-double."
                                                               : "Plain loops in float64.";
    return hostExecution(route, [&job, reference] {
      // It fails only when cancelled, which the caller sees for itself.
      std::ignore = reference.store(job.out, job.options.threads, *job.progress);
    });
  };
  return {"naive", "Naive reference",
          [](const RunOptions&) -> Result<std::string> { return processorName(); }, prepare};
}

}  // namespace matlens
