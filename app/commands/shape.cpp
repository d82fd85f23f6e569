#include <fmt/format.h>

#include "app/commands/commands.h"
#include "app/commands/planned.h"

namespace matlens {
namespace {

Result<void> execute(const Arguments& arguments, Answer& answer) {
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

}  // namespace

Command shapeCommand() {
  return {.name = "shape",
          .help = "Infer the output shape, step by step",
          .takes = Takes::Problem,
          .execute = execute};
}

}  // namespace matlens
