#include "engine/code/code.h"

#include "app/commands/commands.h"
#include "app/commands/planned.h"

namespace matlens {
namespace {

Result<void> execute(const Arguments& arguments, Answer& answer) {
  const std::string name = arguments.value("for");
  MATLENS_TRY(const CodeTarget target,
              inField("for", parseCodeTarget(name.empty() ? "numpy" : name)));
  MATLENS_TRY(const Planned planned, plan(arguments.problem, answer));
  answer.text = generateCode(planned.problem, *planned.inference.plan, target);
  answer.json = {{"code", answer.text}, {"language", isPython(target) ? "python" : "c++"}};
  return {};
}

}  // namespace

Command codeCommand() {
  return {.name = "code",
          .help = "Write a program that computes the product with another library",
          .takes = Takes::Problem,
          .options = {{"for", "NAME",
                       "numpy, torch, einsum, tensorflow, paddle, eigen or cublas (numpy)"}},
          .execute = execute};
}

}  // namespace matlens
