#include "app/commands/commands.h"
#include "app/commands/planned.h"
#include "engine/backends/cublas/listing.h"
#include "engine/plan/explain.h"

namespace matlens {
namespace {

Result<void> execute(const Arguments& arguments, Answer& answer) {
  MATLENS_TRY(const Planned planned, plan(arguments.problem, answer));
  const cublas::CallPlan calls = cublas::planCalls(operationOf(inWorkingType(planned.problem)),
                                                   *planned.inference.plan, arguments.run.gpu.math);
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

}  // namespace

Command callsCommand() {
  return {.name = "calls",
          .help = "Show the exact cuBLAS calls; it needs no GPU",
          .takes = Takes::Problem,
          .execute = execute,
          .takesGpuMath = true};
}

}  // namespace matlens
