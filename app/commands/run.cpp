#include <fmt/format.h>

#include "app/commands/commands.h"
#include "app/commands/kernel_options.h"
#include "app/commands/planned.h"
#include "app/terminal.h"
#include "engine/core/text.h"
#include "engine/io/open.h"
#include "engine/platform/atomic_file.h"
#include "engine/report/table.h"
#include "engine/sweep/kernel_run.h"

namespace matlens {
namespace {

std::string describeRuns(const Report& report) {
  std::vector<std::vector<std::string>> rows;
  const auto addRow = [&](const ResultsTable::Row& row) {
    auto& cells = rows.emplace_back(row.begin(), row.end());
    if (!report.speedUp(report.runs[0])) cells.erase(cells.begin() + ResultsTable::SpeedUp);
  };
  addRow(ResultsTable::headings());
  for (const Run& run : report.runs) addRow(ResultsTable::row(report, run));
  std::string text = formatColumns(rows);
  for (const Run& run : report.runs) {
    text += fmt::format("\n{}: {}\n  {}\n", run.backend, run.device, describeMethod(run));
    if (!run.verdict) continue;
    text += fmt::format("  {}\n", describeVerdict(*run.verdict));
    for (const std::string& line : describeErrors(*run.verdict, report.shape)) {
      text += fmt::format("  Largest error, {}\n", line);
    }
  }
  for (const SkippedBackend& skipped : report.skipped) {
    text += fmt::format("\n{}: skipped. {}\n", skipped.backend, skipped.reason);
  }
  return text;
}

/// A foreign kernel comes first, so its output is the one that --out writes.
Result<KernelResults> runAll(const Arguments& arguments, Progress& progress) {
  MATLENS_TRY(const KernelText text, kernelTextOf(arguments));
  RunOptions options = arguments.run;
  if (text == KernelText()) {
    MATLENS_TRY(Results results, runProblem(arguments.problem, options, progress));
    return KernelResults{std::move(results)};
  }
  MATLENS_TRY(const KernelChoice kernel, parseKernel(text));
  options.backends.emplace(options.backends.begin(), kernelBackend);
  return runWithKernel(arguments.problem, options, kernel, progress);
}

Result<void> execute(const Arguments& arguments, Answer& answer) {
  const std::string out = arguments.value("out");
  const std::string save = arguments.value("save");
  if (!out.empty()) MATLENS_CHECK(inField("out", checkTensorName(out)));
  MATLENS_CHECK(plan(arguments.problem, answer));
  Progress progress;
  const std::jthread display = showProgress(progress);
  MATLENS_TRY(const KernelResults ran, runAll(arguments, progress));
  const Results& results = ran.results;
  answer.json = toJson(results.report);
  answer.text += describeRuns(results.report);
  if (!ran.printed.empty()) {
    answer.json["printed"] = ran.printed;
    answer.text += fmt::format("\nThe kernel printed:\n{}\n", trimmed(ran.printed));
  }
  answer.allPass = results.report.allPass();
  progress.begin("Writing");
  if (!out.empty() && ran.hasOutput) {
    MATLENS_CHECK(inField("out", saveTensor(out, results.outputs[0])));
  }
  if (!save.empty()) MATLENS_CHECK(inField("save", writeFile(save, dump(answer.json))));
  return {};
}

}  // namespace

Command runCommand() {
  return {.name = "run",
          .help = "Compute, time and verify the product",
          .takes = Takes::Problem,
          .options = withKernelOptions(
              {{"out", "FILE",
                "Write the kernel's or the first back end's output to a .npy, .npz, .safetensors "
                "or .csv file"},
               {"save", "FILE", "Write the results to a .matlens file, which the window opens"}}),
          .execute = execute,
          .takesRunOptions = true};
}

}  // namespace matlens
