#include "engine/gradient/gradient.h"

#include "engine/core/text.h"
#include "engine/gradient/backward.h"
#include "engine/gradient/naive_gradient.h"
#include "engine/plan/parse_problem.h"
#include "engine/platform/memory.h"
#include "engine/platform/processor.h"

namespace matlens {
namespace {

int settled(int threads) { return threads > 0 ? threads : defaultThreads(); }

/// Read as C would be, so that it may use the problem's names.
Result<Operand> parseOutGradient(ProblemText text, const std::string& outGradient,
                                 const Problem& problem, const Plan& plan) {
  if (trimmed(outGradient).empty()) return Operand{.shape = plan.shape};
  text.addend = outGradient;
  text.dtypeAddend = traits(problem.types().out).name;
  text.dtypeA = text.dtypeB = traits(problem.dtype).name;
  MATLENS_TRY(const Problem parsed, parseProblem(text));
  if (parsed.addend->shape == plan.shape) return *parsed.addend;
  return fail(ErrorCode::ShapeMismatch, "The gradient of Out has the shape {}, but Out has {}.",
              formatShape(parsed.addend->shape), formatShape(plan.shape));
}

/// The job that the verifier and the naive back end work from.
Result<Job> naiveJob(const GradientInputs& inputs, Role role, const RunOptions& options,
                     Progress& progress) {
  const NaiveGradient naive(inputs.problem, role);
  MATLENS_TRY(Job job, planJob(naive.problem(), options, progress));
  MATLENS_CHECK(checkMemory(naive.problem(), job.plan,
                            std::ssize(options.backends) + std::ssize(options.optionalBackends),
                            options.keepErrorMaps, availableMemory()));
  progress.begin(fmt::format("Laying out the sums of {}", gradientNames[role == Role::A ? 0 : 1]));
  MATLENS_TRY(job.operands,
              naive.gather(inputs.operands, inputs.outGradient, job.options.threads, progress));
  // Rates count the tensors themselves, not the verifier's copies.
  job.plan.bytes = static_cast<double>(inputs.operands.a.bytes() + inputs.operands.b.bytes() +
                                       inputs.outGradient.bytes());
  return job;
}

/// Keeps the job that an execution was made from.
struct OwningExecution : Execution {
  Result<double> time(Index calls) override { return inner->time(calls); }
  Result<RunNotes> finish() override { return inner->finish(); }

  Job job;
  std::unique_ptr<Execution> inner;
};

/// The same back end, but it computes the naive job's Out from the tensors as they lie.
Backend strided(Backend backend, const GradientInputs& inputs, Role role) {
  if (backend.name == "naive") return backend;
  backend.prepare = [prepare = backend.prepare, &inputs,
                     role](const Job& naive) -> Result<std::unique_ptr<Execution>> {
    const Backward backward = planBackward(inputs.problem, inputs.plan, role);
    auto execution = std::make_unique<OwningExecution>();
    Job& job = execution->job = naive;
    job.plan.product = backward.product;
    job.operation.epilogue.alpha = backward.alpha;
    job.operands = {
        inputs.outGradient, role == Role::A ? inputs.operands.b : inputs.operands.a, {}};
    if (!backward.outFirst) std::swap(job.operands.a, job.operands.b);
    MATLENS_TRY(execution->inner, prepare(job));
    return execution;
  };
  return backend;
}

}  // namespace

Result<GradientInputs> loadGradientInputs(const ProblemText& text, const std::string& outGradient,
                                          int threads, Progress& progress) {
  GradientInputs inputs;
  Problem& problem = inputs.problem;
  MATLENS_TRY(problem, parseProblem(text));
  MATLENS_TRY(inputs.plan, infer(problem).plan);
  // A problem of its own, with another seed, so that generated values are not those of A.
  Problem source{.b = {.shape = {0}},
                 .dtype = problem.types().out,
                 .fill = problem.fill,
                 .seed = ~problem.seed};
  MATLENS_TRY(source.a, inField("dout", parseOutGradient(text, outGradient, problem, inputs.plan)));
  problem.addend.reset();
  MATLENS_CHECK(checkMemory(problem, inputs.plan, 1, false, availableMemory()));
  MATLENS_TRY(inputs.operands, loadOperands(problem, settled(threads), progress));
  MATLENS_TRY(const Operands loaded,
              inField("dout", loadOperands(source, settled(threads), progress)));
  problem = inWorkingType(problem);
  MATLENS_TRY(inputs.operands.a, inputs.operands.a.converted(problem.dtype));
  MATLENS_TRY(inputs.operands.b, inputs.operands.b.converted(problem.dtype));
  MATLENS_TRY(inputs.outGradient, loaded.a.converted(problem.dtype));
  return inputs;
}

Result<std::array<Results, 2>> runGradients(const GradientInputs& inputs, const RunOptions& options,
                                            Progress& progress, std::span<const Backend> backends) {
  std::array<Results, 2> results;
  for (size_t i = 0; i < results.size(); ++i) {
    const Role role = gradientRoles[i];
    std::vector<Backend> wrapped;
    for (const Backend& backend : backends) wrapped.push_back(strided(backend, inputs, role));
    MATLENS_TRY(Job job, naiveJob(inputs, role, options, progress));
    MATLENS_TRY(results[i],
                runJob(NaiveGradient(inputs.problem, role).problem(), std::move(job), wrapped));
    for (Tensor& output : results[i].outputs)
      output = output.reshaped(inputs.problem.operand(role).shape);
  }
  return results;
}

Result<Verdict> verifyGradient(const GradientInputs& inputs, Role role, Candidate candidate,
                               int threads, Progress& progress) {
  const Shape& shape = inputs.problem.operand(role).shape;
  if (candidate.output.shape() != shape) {
    return Verdict{
        .grade = Grade::Fail,
        .message = fmt::format("The gradient has the shape {}, but its operand has {}.",
                               formatShape(candidate.output.shape()), formatShape(shape))};
  }
  MATLENS_TRY(const Job job, naiveJob(inputs, role, {.threads = threads}, progress));
  candidate.output = candidate.output.reshaped(job.plan.shape);
  MATLENS_TRY(const std::vector<Verdict> verdicts,
              verify(Reference(NaiveGradient(inputs.problem, role).problem(), job.operands),
                     {&candidate, 1}, job.options.threads, progress));
  return verdicts[0];
}

}  // namespace matlens
