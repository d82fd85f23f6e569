#include <fmt/format.h>

#include "app/commands/planned.h"
#include "app/terminal.h"
#include "engine/report/table.h"
#include "engine/run/runner.h"

namespace matlens {
namespace {

std::string describe(const Verdict& verdict, const Shape& shape) {
  std::string text = fmt::format("{}: {}\n", nameOf(verdict.grade), verdict.message);
  for (const auto& [id, message] : verdict.diagnoses)
    text += fmt::format("  {}: {}\n", id, message);
  const std::vector<std::string> errors = describeErrors(verdict, shape);
  if (!errors.empty()) text += fmt::format("\nLargest errors\n  {}\n", fmt::join(errors, "\n  "));
  if (!verdict.blindSpots.empty())
    text += fmt::format("\nWhat this case cannot show (`sweep` tries them all)\n  {}\n",
                        fmt::join(verdict.blindSpots, "\n  "));
  return text;
}

Result<void> execute(const Arguments& arguments, Answer& answer) {
  ProblemText text = arguments.problem;
  text.check = arguments.value("OUT");
  MATLENS_CHECK(plan(text, answer));
  Progress progress;
  const std::jthread display = showProgress(progress);
  MATLENS_TRY(const Results results, runProblem(text, {.backends = {}}, progress));
  const Report& report = results.report;
  const Verdict& verdict = report.runs.front().verdict.value();
  answer.json = toJson(verdict, report.shape);
  answer.json["shape"] = report.shape;
  answer.text += describe(verdict, report.shape);
  answer.allPass = report.allPass();
  return {};
}

}  // namespace

Command checkCommand() {
  return {.name = "check",
          .help = "Judge another kernel's output, and name its fault",
          .takes = Takes::Problem,
          .options = {{"OUT", "", "The file with that output", true, "check"}},
          .execute = execute};
}

}  // namespace matlens
