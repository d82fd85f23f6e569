#include "engine/gradient/gradient.h"

#include "engine/backends/naive_backend.h"
#include "engine/core/text.h"
#include "engine/gradient/backward.h"
#include "engine/io/open.h"
#include "engine/operations/gradient/gradient_oracle.h"
#include "engine/plan/parse_problem.h"
#include "engine/platform/memory.h"
#include "engine/platform/processor.h"
#include "engine/problem/operands.h"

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

std::shared_ptr<const Oracle> oracleOf(const GradientInputs& inputs, Role role) {
  return std::make_shared<GradientOracle>(operationOf(inputs.problem), role, inputs.operands,
                                          inputs.outGradient);
}

Result<Results> runGradient(const GradientInputs& inputs, Role role, const RunOptions& options,
                            Progress& progress, std::span<const Backend> backends) {
  const std::shared_ptr<const Oracle> oracle = oracleOf(inputs, role);
  // The report describes the plain product, while the back ends work on the tensors as they lie.
  const Matmul& plain = *oracle->asMatmul();
  const Problem problem{.a = {plain.a.shape, {}, plain.a.transpose, plain.a.conjugate},
                        .b = {plain.b.shape, {}, plain.b.transpose, plain.b.conjugate},
                        .heads = plain.heads,
                        .split = plain.split,
                        .alpha = plain.epilogue.alpha,
                        .dtype = plain.dtype};
  MATLENS_TRY(Job job, planJob(problem, options, progress));
  const Backward backward = planBackward(inputs.problem, inputs.plan, role);
  job.plan.product = backward.product;
  job.operands = {inputs.outGradient, role == Role::A ? inputs.operands.b : inputs.operands.a, {}};
  if (!backward.outFirst) std::swap(job.operands.a, job.operands.b);
  job.plan.bytes = static_cast<double>(inputs.operands.a.bytes() + inputs.operands.b.bytes() +
                                       inputs.outGradient.bytes());
  MATLENS_CHECK(checkMemory(problem, job.plan,
                            std::ssize(options.backends) + std::ssize(options.optionalBackends),
                            options.keepErrorMaps, availableMemory()));
  std::vector<Backend> own(backends.begin(), backends.end());
  std::ranges::replace_if(
      own, [](const Backend& one) { return one.name == "naive"; }, naiveBackend(oracle));
  MATLENS_TRY(Results results, runJob(problem, std::move(job), own, oracle));
  for (Tensor& output : results.outputs)
    output = output.reshaped(inputs.problem.operand(role).shape);
  return results;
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
    MATLENS_TRY(results[i], runGradient(inputs, gradientRoles[i], options, progress, backends));
  }
  return results;
}

Result<Gradients> computeGradients(const ProblemText& text, const std::string& outGradient,
                                   const RunOptions& options, Progress& progress) {
  MATLENS_TRY(GradientInputs inputs,
              loadGradientInputs(text, outGradient, options.threads, progress));
  MATLENS_TRY(auto results, runGradients(inputs, options, progress));
  return Gradients{std::move(inputs), std::move(results)};
}

std::optional<Grade> Gradients::worstGrade() const {
  std::optional<Grade> worst;
  const auto include = [&](const std::optional<Verdict>& verdict) {
    if (verdict) worst = std::max(worst.value_or(Grade::Pass), verdict->grade);
  };
  for (size_t i = 0; i < results.size(); ++i) {
    for (const Run& run : results[i].report.runs) include(run.verdict);
    include(checked[i]);
  }
  return worst;
}

std::string toCsv(const std::array<Results, 2>& gradients) {
  std::string csv = "gradient,backend,median_s,min_s,gflops,verdict\n";
  for (size_t i = 0; i < gradients.size(); ++i) {
    const Report& report = gradients[i].report;
    for (const Run& run : report.runs) {
      csv += fmt::format("{},{},{},{},{},{}\n", gradientNames[i], run.backend, run.timing.median(),
                         run.timing.minimum(), run.timing.billionsPerSecond(report.flop),
                         run.verdict ? nameOf(run.verdict->grade) : "");
    }
  }
  return csv;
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
  const std::shared_ptr<const Oracle> oracle = oracleOf(inputs, role);
  candidate.output = candidate.output.reshaped(oracle->grid.shape);
  MATLENS_TRY(const auto verdicts, verify(oracle, {&candidate, 1}, settled(threads), progress));
  return verdicts[0];
}

Result<Verdict> verifyGradient(const GradientInputs& inputs, Role role, const std::string& path,
                               int threads, Progress& progress) {
  MATLENS_TRY(const TensorFile file, openTensor(path));
  MATLENS_TRY(const Candidate candidate,
              readOutput(inputs.problem, file, inputs.problem.operand(role).shape, progress));
  return verifyGradient(inputs, role, candidate, threads, progress);
}

}  // namespace matlens
