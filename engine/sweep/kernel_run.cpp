#include "engine/sweep/kernel_run.h"

#include "engine/backends/conversion.h"
#include "engine/plan/parse_problem.h"
#include "engine/sweep/kernel_trials.h"

namespace matlens {
namespace {

KernelTrials::Task forwardTask(const Problem& problem, const Job& job, KernelLayout layout) {
  const auto judge = [&](const std::vector<Tensor>& outputs) -> Result<Grade> {
    return verifyProduct(job.operation, job.operands, foreignOutput(problem, outputs[0]),
                         job.options.threads, *job.progress)
        .map([](const Verdict& verdict) { return verdict.grade; });
  };
  return {.layout = layout, .outputs = {job.out}, .judge = judge};
}

class KernelExecution : public Execution {
 public:
  KernelExecution(KernelHost& host, const Problem& problem, const Job& job, KernelLayout layout,
                  Observations& seen)
      : trials_(host, problem, job, forwardTask(problem, job, layout)), seen_(seen) {}

  Result<double> time(Index calls) override { return trials_.time(calls); }

  Result<RunNotes> finish() override {
    MATLENS_TRY(seen_, trials_.finish());
    return RunNotes{.route = "Called and timed in a process of its own."};
  }

 private:
  KernelTrials trials_;
  Observations& seen_;
};

}  // namespace

Result<KernelGradients> examineGradients(const GradientInputs& inputs, const RunOptions& options,
                                         KernelHost& host, KernelLayout layout,
                                         Progress& progress) {
  MATLENS_CHECK(host.start(progress));
  const auto judgeBoth = [&](const std::vector<Tensor>& outputs) -> Result<std::array<Verdict, 2>> {
    std::array<Verdict, 2> verdicts;
    for (size_t i = 0; i < verdicts.size(); ++i) {
      MATLENS_TRY(verdicts[i], verifyGradient(inputs, gradientRoles[i],
                                              foreignOutput(inputs.problem, outputs[i]),
                                              options.threads, progress));
    }
    return verdicts;
  };
  KernelTrials::Task task{.layout = layout,
                          .dout = inputs.outGradient,
                          .judge = [&](const std::vector<Tensor>& outputs) {
                            return judgeBoth(outputs).map([](const auto& both) {
                              return std::max(both[0].grade, both[1].grade);
                            });
                          }};
  for (const Role role : gradientRoles) {
    MATLENS_TRY(task.outputs.emplace_back(),
                Tensor::allocate(inputs.problem.dtype, inputs.problem.operand(role).shape));
  }
  const Job job{.operation = operationOf(inputs.problem),
                .plan = inputs.plan,
                .operands = inputs.operands,
                .options = options,
                .progress = &progress};
  KernelTrials trials(host, inputs.problem, job, task);
  MATLENS_CHECK(trials.time(1));
  MATLENS_TRY(const Observations seen, trials.finish());
  KernelGradients found{.printed = seen.printed};
  if (seen.hasOutput) {
    MATLENS_TRY(found.verdicts, judgeBoth(task.outputs));
  }
  Verdict& worse = *std::ranges::max_element(found.verdicts, {}, &Verdict::grade);
  worse = seen.amend(worse);
  return found;
}

Result<KernelResults> runWithKernel(const ProblemText& text, const RunOptions& options,
                                    const KernelChoice& kernel, Progress& progress,
                                    std::span<const Backend> backends) {
  KernelHost host(kernel, options.threads);
  return runWithKernel(text, options, host, kernel.layout, progress, backends);
}

Result<KernelResults> runWithKernel(const ProblemText& text, const RunOptions& options,
                                    KernelHost& host, KernelLayout layout, Progress& progress,
                                    std::span<const Backend> backends) {
  progress.begin("Loading " + host.choice().title());
  MATLENS_CHECK(host.start(progress));
  MATLENS_TRY(const Problem problem, parseProblem(text));
  MATLENS_CHECK(checkOneType(problem));
  Observations seen;
  std::vector<Backend> all(backends.begin(), backends.end());
  const KernelChoice kernel = host.choice().with(layout);
  all.push_back({std::string(kernelBackend), kernel.title(),
                 [&](const RunOptions&) -> Result<std::string> { return host.abilities().device; },
                 [&](const Job& job) -> Result<std::unique_ptr<Execution>> {
                   return std::make_unique<KernelExecution>(host, problem, job, layout, seen);
                 },
                 true});
  all.back() = withConversions(all.back());
  MATLENS_TRY(Results results, runProblem(text, problem, options, progress, all));

  Report& report = results.report;
  const auto run = std::ranges::find(report.runs, kernelBackend, &Run::backend);
  if (run == report.runs.end()) return KernelResults{std::move(results)};
  const std::string option = fmt::format("--backend {}", kernelBackend);
  report.command.replace(report.command.rfind(option), option.size(), kernel.arguments());
  if (!seen.timed) run->timing = {};
  if (seen.finding) run->verdict = seen.amend(run->verdict.value_or(Verdict()));
  return KernelResults{std::move(results), seen.printed, seen.hasOutput};
}

}  // namespace matlens
