#include "engine/backends/eigen/eigen_backend.h"

#include "engine/core/text.h"
#include "engine/platform/module.h"
#include "engine/platform/processor.h"

namespace matlens {
namespace {

Result<const EigenModule*> load(const RunOptions& options) {
  MATLENS_TRY(const std::string level, chooseInstructions(options));
  MATLENS_TRY(const void* table, loadModule("eigen-" + moduleLevel(level)));
  return static_cast<const EigenModule*>(table);
}

Result<std::string> probe(const RunOptions& options) {
  MATLENS_TRY(const EigenModule* module, load(options));
  return fmt::format("Eigen {}, {}", module->version, moduleLevel(*chooseInstructions(options)));
}

Result<std::unique_ptr<Execution>> prepare(const Job& job) {
  MATLENS_TRY(const EigenModule* module, load(job.options));
  const Product product = asPlainMatrices(job.plan.product);
  const std::string route =
      fmt::format("{}, one for each matrix.", countOf(totalSize(product.batch), "Eigen product"));
  return hostExecution(route, [=, call = KernelCall::of(job), threads = job.options.threads] {
    if (!product.isEmpty()) module->multiply(call, product, threads);
  });
}

}  // namespace

Backend eigenBackend() { return {"eigen", "CPU, Eigen", probe, prepare}; }

}  // namespace matlens
