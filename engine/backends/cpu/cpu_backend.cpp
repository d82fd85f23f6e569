#include "engine/backends/cpu/cpu_backend.h"

#include "engine/backends/cpu/cpu_module.h"
#include "engine/core/text.h"
#include "engine/platform/memory.h"
#include "engine/platform/module.h"
#include "engine/platform/processor.h"

namespace matlens {
namespace {

Result<const cpu::Module*> load(const RunOptions& options) {
  MATLENS_TRY(const std::string level, chooseInstructions(options));
  MATLENS_TRY(const void* table, loadModule("cpu-" + level));
  return static_cast<const cpu::Module*>(table);
}

Result<std::string> probe(const RunOptions& options) {
  MATLENS_CHECK(load(options));
  return fmt::format("{}, {}", processorName(), *chooseInstructions(options));
}

std::string describe(const cpu::Schedule& schedule, const Product& planned,
                     cpu::Geometry geometry) {
  const Product product = schedule.swapped ? swapOperands(schedule.product) : schedule.product;
  const Index matrices = totalSize(product.batch);
  const bool packsA = schedule.swapped ? schedule.packB : schedule.packA;
  const bool packsB = schedule.swapped ? schedule.packA : schedule.packB;
  return fmt::format("{0}{1} of {2}×{3} by {3}×{4}, as {5} in {6}-bit vectors; {7}; {8}.",
                     matrices < totalSize(planned.batch) ? "Folded into " : "",
                     countOf(matrices, "product"), totalSize(product.rows), totalSize(product.sums),
                     totalSize(product.columns),
                     schedule.route == cpu::Route::Dot ? "dot products" : "register tiles",
                     8 * geometry.vectorBytes,
                     packsA && packsB ? "A and B packed"
                     : packsA         ? "A packed"
                     : packsB         ? "B packed"
                                      : "nothing packed",
                     countOf(schedule.threads, "thread"));
}

}  // namespace

Result<std::unique_ptr<Execution>> cpu::prepare(const Job& job, const Module& module) {
  if (job.plan.product.isEmpty()) return hostExecution("Nothing to compute.", [] {});
  const DType type = job.problem.dtype;
  const Schedule schedule =
      makeSchedule(job.plan.product, type, module.geometry, job.options.threads);
  KernelCall call = KernelCall::of(job);
  if (schedule.swapped) std::swap(call.a, call.b);
  MATLENS_TRY(const auto scratch, allocateBytes(schedule.threads * schedule.scratchPerThread() *
                                                traits(traits(type).accumulator).bytes));
  return hostExecution(describe(schedule, job.plan.product, module.geometry),
                       [=] { module.multiply(call, schedule, scratch.get()); });
}

Backend cpuBackend() {
  return {"cpu", "CPU, tuned", probe, [](const Job& job) {
            return load(job.options).and_then([&](const cpu::Module* module) {
              return cpu::prepare(job, *module);
            });
          }};
}

}  // namespace matlens
