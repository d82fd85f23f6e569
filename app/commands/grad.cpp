#include <fmt/format.h>

#include "app/commands/commands.h"
#include "app/commands/planned.h"
#include "app/terminal.h"
#include "engine/gradient/explain_gradient.h"
#include "engine/gradient/gradient.h"
#include "engine/io/open.h"
#include "engine/report/table.h"

namespace matlens {
namespace {

/// The end of an option's name, and of a JSON field's: "a" for dA.
std::string suffixOf(size_t gradient) { return gradient == 0 ? "a" : "b"; }

void noteVerdict(const Gradients& gradients, Answer& answer) {
  const std::optional<Grade> worst = gradients.worstGrade();
  answer.json["verdict"] = worst ? Json(nameOf(*worst)) : Json();
  answer.allPass = worst.value_or(Grade::Pass) == Grade::Pass;
}

std::string describeRuns(const Report& report) {
  using enum ResultsTable::Column;
  std::vector<std::vector<std::string>> rows;
  const auto addRow = [&](const ResultsTable::Row& row) {
    rows.push_back({row[Name], row[Median], row[Minimum], row[Gflops], row[LargestError],
                    row[Share], row[Grade]});
  };
  addRow(ResultsTable::headings());
  std::string notes;
  for (const Run& run : report.runs) {
    addRow(ResultsTable::row(report, run));
    notes += fmt::format("{}: {}\n", run.backend, describeMethod(run));
    if (run.verdict && run.verdict->grade != matlens::Grade::Pass)
      notes += fmt::format("  {}\n", describeVerdict(*run.verdict));
  }
  for (const SkippedBackend& skipped : report.skipped)
    notes += fmt::format("{}: skipped. {}\n", skipped.backend, skipped.reason);
  return "\n" + formatColumns(rows) + notes;
}

Result<void> checkOutputs(const Arguments& arguments) {
  for (const char* option : {"out-a", "out-b"}) {
    if (!arguments.value(option).empty())
      MATLENS_CHECK(inField(option, checkTensorName(arguments.value(option))));
  }
  const auto place = [&](const char* option) {
    return std::filesystem::path(withAbsolutePath(arguments.value(option))).lexically_normal();
  };
  if (arguments.value("out-a").empty() || arguments.value("out-b").empty() ||
      place("out-a") != place("out-b"))
    return {};
  return inField<void>("out-b", fail(ErrorCode::BadArgument,
                                     "It would overwrite dA. Give each gradient its own file."));
}

Result<void> execute(const Arguments& arguments, Answer& answer) {
  MATLENS_CHECK(checkOutputs(arguments));
  MATLENS_TRY(const Planned planned, plan(arguments.problem, answer));
  Progress progress;
  const std::jthread display = showProgress(progress);
  MATLENS_TRY(Gradients gradients, computeGradients(arguments.problem, arguments.value("DOUT"),
                                                    arguments.run, progress));
  auto& [inputs, results, foreign] = gradients;

  answer.json = {{"shape_a", inputs.problem.a.shape},
                 {"shape_b", inputs.problem.b.shape},
                 {"shape", inputs.plan.shape}};
  noteVerdict(gradients, answer);
  for (size_t i = 0; i < results.size(); ++i) {
    const Report& report = results[i].report;
    const GradientStory story =
        explainGradient(planned.problem, planned.inference, gradientRoles[i]);
    Json json{{"formula", story.formula},
              {"steps", stepsJson(story.steps)},
              {"flop", report.flop},
              {"runs", toJson(report).at("runs")},
              {"skipped", toJson(report).at("skipped")}};
    answer.text +=
        fmt::format("{}{} {}: {}\n{}{}", i == 0 ? "" : "\n", gradientNames[i], story.shape,
                    story.formula, listSteps(story.steps), describeRuns(report));
    if (const std::string option = "check-" + suffixOf(i); !arguments.value(option).empty()) {
      MATLENS_TRY(foreign[i],
                  inField(option, verifyGradient(inputs, gradientRoles[i], arguments.value(option),
                                                 arguments.run.threads, progress)));
      noteVerdict(gradients, answer);
      json["checked"] = toJson(*foreign[i], report.shape);
      answer.text += fmt::format("Your {}: {}. {}\n", gradientNames[i], nameOf(foreign[i]->grade),
                                 describeVerdict(*foreign[i]));
    }
    answer.json["grad_" + suffixOf(i)] = std::move(json);
  }
  // Last, so that an output may replace a file that was just checked.
  progress.begin("Writing");
  for (size_t i = 0; i < results.size(); ++i) {
    const std::string option = "out-" + suffixOf(i);
    if (!arguments.value(option).empty())
      MATLENS_CHECK(inField(option, saveTensor(arguments.value(option), results[i].outputs[0])));
  }
  return {};
}

}  // namespace

Command gradCommand() {
  return {.name = "grad",
          .help = "Compute, time and verify the gradients of A and B",
          .takes = Takes::Problem,
          .options = {{"DOUT", "", "The gradient of Out: a file, values or a shape (generated)",
                       false, "dout"},
                      {"out-a", "FILE",
                       "Write the first back end's dA to a .npy, .npz, .safetensors or .csv file"},
                      {"out-b", "FILE", "Write its dB"},
                      {"check-a", "FILE", "Judge another kernel's dA as well"},
                      {"check-b", "FILE", "Judge another kernel's dB as well"}},
          .execute = execute,
          .takesRunOptions = true};
}

}  // namespace matlens
