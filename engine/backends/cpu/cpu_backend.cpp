#include "engine/backends/cpu/cpu_backend.h"

#include "engine/backends/cpu/program.h"
#include "engine/core/text.h"
#include "engine/platform/module.h"
#include "engine/platform/processor.h"

namespace matlens {
namespace cpu {
namespace {

std::string describeTiles(const Schedule& s) {
  const std::string vectors = fmt::format("{}-bit vectors", 8 * s.isa.vectorBytes);
  const std::string inputs = s.pairs() ? " of bfloat16 pairs" : "";
  switch (s.tile.route) {
    case Route::Outer:
      return fmt::format("register tiles{} in {}", inputs, vectors);
    case Route::Grouped:
      return fmt::format(
          "register tiles with {} terms in each of their {}, as {} alone would leave most lanes "
          "idle",
          s.tile.group, vectors,
          countOf(totalSize(s.product.columns), s.swapped ? "row" : "column"));
    case Route::Dot:
      return fmt::format("dot products{} in {}, as the sums are longer than Out is wide", inputs,
                         vectors);
    case Route::Shuffled:
      return fmt::format("shuffles, as {} fit{} in {}",
                         s.shuffledItems == 1 ? "a whole matrix"
                                              : fmt::format("{} whole matrices", s.shuffledItems),
                         s.shuffledItems == 1 ? "s" : "", countOf(s.tile.group, "512-bit vector"));
    case Route::Amx:
      break;
  }
  return s.splits() ? "AMX tiles, with each float16 split exactly into two bfloat16" : "AMX tiles";
}

std::string describe(const Schedule& s, const Product& planned) {
  const Product product = s.swapped ? swapOperands(s.product) : s.product;
  const Index matrices = totalSize(product.batch);
  const bool packsA = s.swapped ? s.packB : s.packA;
  const bool packsB = s.swapped ? s.packA : s.packB;
  return fmt::format("{0}{1} of {2}×{3} by {3}×{4}, by {5}; {6}; {7}.",
                     matrices < totalSize(planned.batch) ? "Folded into " : "",
                     countOf(matrices, "product"), totalSize(product.rows), totalSize(product.sums),
                     totalSize(product.columns), describeTiles(s),
                     packsA && packsB ? "A and B packed"
                     : packsA         ? "A packed"
                     : packsB         ? "B packed"
                                      : "nothing packed",
                     countOf(s.threads, "thread"));
}

/// Multiplies whole numbers whose sums are exact, on the AMX route and on the plain one.
Result<bool> agreesOnAmx(const KernelModule& module, DType type) {
  // Edges in all three sizes. The large entries of A need both parts of a split float16.
  constexpr Index m = 70, n = 90, k = 131;
  MATLENS_TRY(const Tensor a, Tensor::allocate(type, {m, k}));
  MATLENS_TRY(const Tensor b, Tensor::allocate(type, {k, n}));
  for (Index i = 0; i < a.size(); ++i) a.set(i, static_cast<double>(i * 37 % 601 - 300));
  for (Index i = 0; i < b.size(); ++i) b.set(i, static_cast<double>(i * 53 % 599 - 299) / 256);
  const Product product{.rows = {{m, {.a = k, .out = n}}},
                        .columns = {{n, {.b = 1, .out = 1}}},
                        .sums = {{k, {.a = 1, .b = n}}}};
  const Progress progress;
  std::array<Tensor, 2> outputs;
  for (const bool amx : {false, true}) {
    MATLENS_TRY(const Tensor& out = outputs[amx], Tensor::allocate(type, {m, n}));
    Schedule schedule = *makeSchedule({product, type, false, {.vectorBytes = 64, .amx = amx}, 1});
    if (amx && schedule.tile.route != Route::Amx) return false;
    MATLENS_TRY(
        const auto program,
        Program::make(module, {type, a.data(), b.data(), nullptr, out.data(), {}, &progress},
                      std::move(schedule)));
    if (!program->run()) return false;
  }
  return std::equal(outputs[0].data(), outputs[0].data() + outputs[0].bytes(), outputs[1].data());
}

Result<std::string> probe(const RunOptions& options) {
  MATLENS_CHECK(loadKernels(options));
  return fmt::format("{}, {}", processorName(), *chooseInstructions(options));
}

}  // namespace

Result<Kernels> loadKernels(const RunOptions& options) {
  MATLENS_TRY(const std::string level, chooseInstructions(options));
  MATLENS_TRY(const void* table, loadModule("cpu-" + moduleLevel(level)));
  const auto* module = static_cast<const KernelModule*>(table);
  return Kernels{module, {module->isa.vectorBytes, level == "avx512bf16", level == "amx"}};
}

bool provesAmx(const KernelModule& module) {
  return agreesOnAmx(module, DType::BF16).value_or(false) &&
         agreesOnAmx(module, DType::F16).value_or(false);
}

Result<std::unique_ptr<Execution>> prepare(const Job& job, const Kernels& kernels, size_t rank) {
  const Product& product = job.plan.product;
  if (product.isEmpty() && rank == 0) return hostExecution("Nothing to compute.", [] {});
  const KernelCall call = KernelCall::of(job);
  Request request{product, call.dtype, !call.epilogue.isIdentity(), kernels.isa,
                  job.options.threads};
  const auto schedule = product.isEmpty() ? std::nullopt : makeSchedule(request, rank);
  if (!schedule) return fail(ErrorCode::Unavailable, "There are only {} routes.", rank);

  MATLENS_TRY(const auto program, Program::make(*kernels.module, call, *schedule));
  std::shared_ptr<Program> unsplit;
  if (schedule->splits()) {
    request.isa.amx = false;
    MATLENS_TRY(unsplit, Program::make(*kernels.module, call, *makeSchedule(request)));
  }
  const auto compute = [=] {
    if (!program->run()) unsplit->run();
  };
  return hostExecution(describe(*schedule, product), compute,
                       {.flushes = schedule->pairs() && !schedule->splits()});
}

}  // namespace cpu

Backend cpuBackend() {
  return {"cpu", "CPU, tuned", cpu::probe, [](const Job& job) {
            return cpu::loadKernels(job.options).and_then([&](cpu::Kernels kernels) {
              if (kernels.isa.amx && traits(job.operation.dtype).bytes == 2) {
                static const bool proven = cpu::provesAmx(*kernels.module);
                kernels.isa.amx = proven;
              }
              return cpu::prepare(job, kernels);
            });
          }};
}

}  // namespace matlens
