#include "app/commands.h"

#include <fmt/format.h>

#include "app/terminal.h"
#include "engine/backends/cublas/listing.h"
#include "engine/core/text.h"
#include "engine/io/npy.h"
#include "engine/plan/explain.h"
#include "engine/plan/fixes.h"
#include "engine/platform/atomic_file.h"
#include "engine/report/table.h"
#include "engine/run/runner.h"

namespace matlens {
namespace {

struct Planned {
  Problem problem;
  Inference inference;
};

/// The alignment table, with a mark under each axis that clashes.
std::string drawAlignment(const std::vector<AlignedAxis>& axes) {
  std::vector<std::vector<std::string>> rows{{""}};
  std::vector<std::string> marks{""};
  for (const AlignedAxis& axis : axes) {
    rows[0].emplace_back(nameOf(axis.role));
    marks.emplace_back(axis.clashes() ? "^^^" : "");
  }
  for (const auto& [name, member] : alignedTensors) {
    std::vector<std::string> row{std::string(name)};
    for (const AlignedAxis& axis : axes) {
      const auto& cell = axis.*member;
      row.push_back(
          !cell ? "" : sizeLabel(axis, *cell) + (cell->note.empty() ? "" : " = " + cell->note));
    }
    if (std::ranges::count(row, "") < std::ssize(axes)) rows.push_back(row);
  }
  if (std::ranges::count(marks, "^^^") > 0) rows.push_back(marks);
  return formatColumns(rows);
}

/// Starts the answer with the shapes. If they clash, it draws them and the error has fixes.
Result<Planned> plan(const ProblemText& text, Answer& answer) {
  MATLENS_TRY(Problem problem, parseProblem(text));
  Inference inference = infer(problem);
  answer.text = headline(problem, inference.plan) + "\n";
  if (inference.plan) {
    answer.text += summary(problem, *inference.plan) + "\n\n";
    return Planned{std::move(problem), std::move(inference)};
  }
  answer.text += "\n" + drawAlignment(inference.axes) + "\n";
  Error error = inference.plan.error();
  for (const Fix& fix : suggestFixes(text, problem)) {
    error.fixes.push_back(fmt::format("{}: {}", fix.label, toArguments(fix.text)));
  }
  return Failure(error);
}

Result<void> shapeCommand(const Arguments& arguments, Answer& answer) {
  MATLENS_TRY(const Planned planned, plan(arguments.problem, answer));
  const Inference& inference = planned.inference;
  answer.json = {{"shape", inference.plan->shape},
                 {"steps", Json::array()},
                 {"flop", inference.plan->flop},
                 {"bytes", inference.plan->bytes}};
  answer.text += drawAlignment(inference.axes) + "\n";
  for (const auto& [title, text] : inference.steps) {
    answer.json["steps"].push_back({{"title", title}, {"text", text}});
    answer.text += fmt::format("{}. {}. {}\n", answer.json["steps"].size(), title, text);
  }
  return {};
}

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

Result<void> runCommand(const Arguments& arguments, Answer& answer) {
  if (!arguments.out.empty() && !lowerCase(arguments.out).ends_with(".npy")) {
    return inField<void>("out",
                         fail(ErrorCode::BadArgument,
                              "The output is written as .npy, so its name must end that way."));
  }
  MATLENS_CHECK(plan(arguments.problem, answer));
  Progress progress;
  const std::jthread display = showProgress(progress);
  MATLENS_TRY(const Results results, runProblem(arguments.problem, arguments.run, progress));
  answer.json = toJson(results.report);
  answer.text += describeRuns(results.report);
  answer.allPass = results.report.allPass();
  progress.begin("Writing");
  if (!arguments.out.empty())
    MATLENS_CHECK(inField("out", saveNpy(arguments.out, results.outputs[0].output)));
  if (!arguments.save.empty())
    MATLENS_CHECK(inField("save", writeFile(arguments.save, dump(answer.json))));
  return {};
}

Result<void> callsCommand(const Arguments& arguments, Answer& answer) {
  MATLENS_TRY(const Planned planned, plan(arguments.problem, answer));
  const cublas::CallPlan calls =
      cublas::planCalls(planned.problem, *planned.inference.plan, arguments.run.gpu.math);
  answer.json = {{"shape", planned.inference.plan->shape},
                 {"code", cublas::listCalls(calls)},
                 {"strategies", Json::array()}};
  answer.text =
      "// " + headline(planned.problem, planned.inference.plan) + "\n" + cublas::listCalls(calls);
  for (size_t i = 0; i < calls.strategies.size(); ++i) {
    const std::string code = cublas::listCalls(calls, i);
    answer.json["strategies"].push_back({{"title", calls.strategies[i].title}, {"code", code}});
    // The whole output stays one file that compiles.
    if (i > 0)
      answer.text += "\n#if 0  // A run on a GPU also times this, and keeps the faster.\n" +
                     code.substr(code.find("void ")) + "#endif\n";
  }
  return {};
}

Result<void> backendsCommand(const Arguments& arguments, Answer& answer) {
  std::vector<std::vector<std::string>> rows;
  for (const Backend& backend : builtInBackends()) {
    const Result<std::string> device = backend.probe(arguments.run);
    const std::string detail = device ? *device : device.error().message;
    answer.json["backends"].push_back(
        {{"name", backend.name}, {"available", device.has_value()}, {"detail", detail}});
    rows.push_back({backend.name, device ? "available" : "not available", detail});
  }
  answer.text = formatColumns(rows);
  return {};
}

}  // namespace

Answer execute(const Arguments& arguments) {
  using Command = Result<void> (*)(const Arguments&, Answer&);
  const std::map<std::string, Command> commands{{"shape", shapeCommand},
                                                {"run", runCommand},
                                                {"calls", callsCommand},
                                                {"backends", backendsCommand}};
  Answer answer;
  if (const Result<void> done = commands.at(arguments.command)(arguments, answer); !done)
    answer.error = done.error();
  return answer;
}

}  // namespace matlens
