#include "app/commands/commands.h"
#include "app/commands/kernel_options.h"
#include "app/terminal.h"
#include "engine/platform/atomic_file.h"
#include "engine/sweep/sweep_output.h"

namespace matlens {
namespace {

Result<void> execute(const Arguments& arguments, Answer& answer) {
  MATLENS_TRY(const KernelText kernel, kernelTextOf(arguments));
  if (arguments.choseBackends && !kernel.name.empty()) {
    return fail(ErrorCode::BadArgument, "A sweep tests --backend or --kernel. Give one of them.");
  }
  const SweepText text{.problem = arguments.problem,
                       .kernel = kernel,
                       .with = arguments.value("with"),
                       .without = arguments.value("without"),
                       .multiple = arguments.value("multiple"),
                       .cases = arguments.value("cases"),
                       .shard = arguments.value("shard")};
  MATLENS_TRY(const SweepRequest request, parseSweep(text, arguments.run));
  Progress progress;
  const std::jthread display = showProgress(progress);
  MATLENS_TRY(const SweepReport report, runSweep(request, progress));
  answer.json = toJson(report);
  answer.text = describeSweep(report);
  answer.allPass = report.failed() == 0;
  const std::string junit = arguments.value("junit");
  return junit.empty() ? Result<void>() : inField("junit", writeFile(junit, toJunit(report)));
}

}  // namespace

Command sweepCommand() {
  return {
      .name = "sweep",
      .help = "Test a kernel or a back end on hundreds of edge cases, and shrink what fails",
      .takes = Takes::OptionalProblem,
      .options = withKernelOptions(
          {{"with", "LIST", "Also test: heads, scaling (alpha and addend), gradients, huge"},
           {"without", "LIST",
            "Leave out: batches, broadcasts, vectors, empty, transposes, layouts, special (NaN and "
            "infinity), large, or any of --with"},
           {"multiple", "N", "Only sizes that are multiples of this, or of three for M,N,K (1)"},
           {"cases", "N", "How many cases (400)"},
           {"shard", "I/N", "Run one part in N of the cases; I counts from 0 or from 1"},
           {"junit", "FILE", "Write JUnit XML"}}),
      .execute = execute,
      .takesRunOptions = true};
}

}  // namespace matlens
