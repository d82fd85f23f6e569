#include <fmt/format.h>

#include "app/commands/commands.h"
#include "app/commands/planned.h"
#include "app/terminal.h"
#include "engine/io/open.h"
#include "engine/platform/atomic_file.h"
#include "engine/report/table.h"
#include "engine/run/runner.h"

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

Result<void> execute(const Arguments& arguments, Answer& answer) {
  const std::string out = arguments.value("out");
  const std::string save = arguments.value("save");
  if (!out.empty()) MATLENS_CHECK(inField("out", checkTensorName(out)));
  MATLENS_CHECK(plan(arguments.problem, answer));
  Progress progress;
  const std::jthread display = showProgress(progress);
  MATLENS_TRY(const Results results, runProblem(arguments.problem, arguments.run, progress));
  answer.json = toJson(results.report);
  answer.text += describeRuns(results.report);
  answer.allPass = results.report.allPass();
  progress.begin("Writing");
  if (!out.empty()) MATLENS_CHECK(inField("out", saveTensor(out, results.outputs[0].output)));
  if (!save.empty()) MATLENS_CHECK(inField("save", writeFile(save, dump(answer.json))));
  return {};
}

}  // namespace

Command runCommand() {
  return {
      .name = "run",
      .help = "Compute, time and verify the product",
      .takes = Takes::Problem,
      .options = {{"out", "FILE",
                   "Write the first back end's output to a .npy, .npz, .safetensors or .csv file"},
                  {"save", "FILE", "Write the results to a .matlens file, which the window opens"}},
      .execute = execute,
      .takesRunOptions = true};
}

}  // namespace matlens
