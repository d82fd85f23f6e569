#include "tests/support/jobs.h"

#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <cstring>

#include "engine/plan/parse_problem.h"
#include "tests/support/random_problem.h"

namespace matlens::test {

TestJob makeJob(const ProblemText& text) {
  static Progress progress;
  const Problem problem = must(parseProblem(text));
  TestJob job{must(planJob(problem, {.threads = 2}, progress)), problem};
  job.operands = must(loadOperands(job.problem, 2, progress));
  job.out = must(Tensor::allocate(problem.types().out, job.plan.shape));
  std::memset(job.out.data(), 0xff, job.out.bytes());
  return job;
}

const Backend& backendNamed(std::string_view name) {
  return *std::ranges::find(builtInBackends(), name, &Backend::name);
}

void execute(const Backend& backend, const Job& job) {
  const auto execution = must(backend.prepare(job));
  must(execution->time(1));
  must(execution->finish());
}

Verdict judge(const TestJob& job, SumTraits sums) {
  return must(verifyProduct(operationOf(job.problem), job.operands, {job.out, {sums}},
                            job.options.threads, *job.progress));
}

Verdict judgeForeign(const TestJob& job) {
  return must(verifyProduct(operationOf(job.problem), job.operands,
                            foreignOutput(job.problem, job.out), job.options.threads,
                            *job.progress));
}

void fillWith(const Tensor& tensor, const std::function<Value(Index)>& value) {
  for (Index i = 0; i < tensor.size(); ++i) tensor.set(i, value(i));
}

Backend spoiledBackend(const std::function<void(const Job&)>& spoil) {
  return {"spoiled", "Spoiled", backendNamed("cpu").probe, [spoil](const Job& job) {
            return hostExecution("On purpose.", [&job, spoil] {
              execute(backendNamed("cpu"), job);
              spoil(job);
            });
          }};
}

bool holdsForProblems(int count, Index largest,
                      const std::function<std::string(const ProblemText&)>& property) {
  rc::detail::TestParams parameters;
  parameters.seed = qEnvironmentVariableIntValue("MATLENS_TEST_SEED");
  parameters.maxSuccess = count;
  rc::detail::TestListenerAdapter quiet;
  const auto result = rc::detail::checkTestable(
      [&] {
        const ProblemText text = randomProblem(
            [](Index lowest, Index highest) {
              return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(lowest, highest + 1));
            },
            largest);
        if (const std::string fault = property(text); !fault.empty())
          RC_FAIL(toArguments(text) + ": " + fault);
      },
      rc::detail::TestMetadata(), parameters, quiet);
  if (result.is<rc::detail::FailureResult>())
    qWarning("%s", result.get<rc::detail::FailureResult>().description.c_str());
  return result.is<rc::detail::SuccessResult>();
}

}  // namespace matlens::test
