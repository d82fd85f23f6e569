#include <fmt/format.h>

#include "app/commands/commands.h"
#include "app/commands/planned.h"
#include "app/terminal.h"
#include "engine/plan/dialect.h"
#include "engine/plan/frameworks.h"
#include "engine/plan/parse_problem.h"
#include "engine/plan/suspects.h"
#include "engine/plan/unknowns.h"

namespace matlens {
namespace {

void addInference(const Inference& inference, Answer& answer) {
  answer.json["shape"] = toJson(inference.plan->symbols);
  answer.json["names"] = inference.plan->axisNames;
  answer.json["steps"] = stepsJson(inference.steps);
  answer.json["conditions"] = Json::array();
  for (const Condition& condition : inference.conditions)
    answer.json["conditions"].push_back(describeCondition(condition));
  answer.text += drawAlignment(inference.axes) + "\n" + listSteps(inference.steps);
}

void addSuspects(const std::vector<Suspect>& suspects, Answer& answer) {
  answer.json["suspects"] = Json::array();
  for (const auto& [id, message, fix] : suspects) {
    answer.json["suspects"].push_back(
        {{"id", id}, {"message", message}, {"fix", fix ? Json(describeFix(*fix)) : Json()}});
    answer.text += fmt::format("\nnote: {}\n", message);
    if (fix) answer.text += fmt::format("  or: {}\n", describeFix(*fix));
  }
}

void addFrameworks(const Problem& problem, Answer& answer) {
  std::vector<std::vector<std::string>> rows{{"Dialect", "Out", ""}};
  const std::vector<DialectAnswer> answers = compareDialects(problem);
  for (const DialectAnswer& each : answers) {
    const auto& [dialect, shape, agrees, reason, details] = each;
    answer.json["frameworks"].push_back({{"dialect", nameOf(dialect)},
                                         {"shape", shape ? toJson(*shape) : Json()},
                                         {"agrees", agrees},
                                         {"reason", reason},
                                         {"details", stepsJson(details)}});
    rows.push_back({std::string(nameOf(dialect)), shape ? formatSizes(*shape) : "refused",
                    briefReason(answers, each)});
  }
  answer.text += (answer.text.ends_with("\n\n") ? "" : "\n") + formatColumns(rows) + "\n";
}

Result<void> execute(const Arguments& arguments, Answer& answer) {
  MATLENS_TRY(const Problem problem, parseOpenProblem(arguments.problem));
  const Result<Planned> planned = plan(arguments.problem, problem, answer);
  if (planned) {
    const Inference& inference = planned->inference;
    addInference(inference, answer);
    answer.json.update(toJson(problem.types()));
    answer.json["flop"] = problem.hasUnknowns() ? Json() : Json(inference.plan->flop);
    answer.json["bytes"] = problem.hasUnknowns() ? Json() : Json(inference.plan->bytes);
    addSuspects(findSuspects(arguments.problem, problem, inference), answer);
  }
  if (!arguments.value("frameworks").empty()) addFrameworks(problem, answer);
  MATLENS_CHECK(planned);
  return {};
}

}  // namespace

Command shapeCommand() {
  return {.name = "shape",
          .help = "Infer the output shape, step by step",
          .takes = Takes::Problem,
          .options = {{"frameworks", "", "Also show what each of the ten dialects answers"}},
          .execute = execute};
}

}  // namespace matlens
