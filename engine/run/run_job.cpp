#include "engine/run/run_job.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>

#include "engine/core/text.h"
#include "engine/operations/product/product_oracle.h"
#include "engine/plan/inference.h"
#include "engine/plan/parse_problem.h"
#include "engine/platform/memory.h"
#include "engine/platform/processor.h"
#include "engine/problem/operands.h"
#include "engine/run/checking.h"
#include "engine/run/timing.h"

namespace matlens {
namespace {

constexpr double workingBytes = 64e6;  // Scratch memory, stacks and the program itself.

struct ChosenBackend {
  const Backend* backend;
  std::string device;
  bool required;
};

/// Probes before anything is allocated, so that a missing back end is reported at once.
Result<std::vector<ChosenBackend>> chooseBackends(const RunOptions& options,
                                                  std::span<const Backend> backends,
                                                  Report& report) {
  std::vector<ChosenBackend> chosen;
  std::vector<std::string> seen;
  for (const auto* names : {&options.backends, &options.optionalBackends}) {
    for (const std::string& name : *names) {
      const auto backend = std::ranges::find(backends, name, &Backend::name);
      if (backend == backends.end())
        return fail(ErrorCode::BadArgument, "'{}' is not a back end.", name);
      if (std::ranges::count(seen, name) > 0) continue;
      seen.push_back(name);
      const bool required = names == &options.backends;
      const Result<std::string> device = backend->probe(options);
      if (device) {
        chosen.push_back({&*backend, *device, required});
      } else if (required) {
        return fail(ErrorCode::Unavailable, "{} is not available. {}", name,
                    device.error().message);
      } else {
        report.skipped.push_back({name, backend->title, device.error().message});
      }
    }
  }
  return chosen;
}

Result<Candidate> runBackend(const ChosenBackend& choice, const Problem& problem, Job job,
                             Report& report) {
  Progress& progress = *job.progress;
  progress.begin("Running " + choice.backend->title);
  MATLENS_TRY(job.out, Tensor::allocate(report.types.out, job.plan.shape));
  // All ones is NaN in every type, so an element that is never written cannot pass.
  MATLENS_CHECK(forEachRange(
      job.out.bytes(), 1 << 22, job.options.threads, progress,
      [&](Index begin, Index end) { std::memset(job.out.data() + begin, 0xff, end - begin); }));
  MATLENS_TRY(const auto execution, choice.backend->prepare(job));
  MATLENS_TRY(Timing timing, measure(*execution, job.options, progress));
  MATLENS_TRY(const RunNotes notes, execution->finish());
  report.runs.push_back({choice.backend->name, choice.backend->title, choice.device, notes.route,
                         std::move(timing), notes.transfers, std::nullopt});
  return choice.backend->foreign ? foreignOutput(problem, job.out)
                                 : Candidate{job.out, {notes.sums}};
}

Result<void> verifyRuns(const std::shared_ptr<const Oracle>& oracle, const Job& job,
                        std::span<const Candidate> candidates, Results& results) {
  const auto maps = job.options.keepErrorMaps ? std::make_shared<ErrorMaps>() : nullptr;
  MATLENS_TRY(auto verdicts,
              verify(oracle, candidates, job.options.threads, *job.progress, maps.get()));
  for (size_t i = 0; i < verdicts.size(); ++i) {
    results.report.runs[i].verdict = std::move(verdicts[i]);
    if (!maps) continue;
    MATLENS_TRY(results.outputs[i], inShape(results.outputs[i], job.plan.shape));
  }
  results.maps = maps;
  return {};
}

std::string commandFor(const Report& report, const RunOptions& options) {
  ProblemText text = report.text;
  if (report.runs.front().backend != "file")
    return fmt::format("matlens-cli run {} {}", toArguments(text),
                       toArguments(report.runs, options));
  const std::string checked = std::exchange(text.check, "");
  return fmt::format("matlens-cli check {} {}", toArguments(text), shellQuoted(checked));
}

}  // namespace

std::string toArguments(const std::vector<Run>& runs, const RunOptions& options) {
  std::string line;
  for (const Run& run : runs) {
    if (run.backend != "file") line += fmt::format("--backend {} ", run.backend);
  }
  line += fmt::format("--threads {}", options.threads > 0 ? options.threads : defaultThreads());
  if (options.repeats > 0) line += fmt::format(" --repeat {}", options.repeats);
  if (!options.verify) line += " --no-verify";
  if (!options.instructions.empty()) line += " --instructions " + options.instructions;
  const auto& [device, math, coldCache, contender] = options.gpu;
  if (device != 0) line += fmt::format(" --gpu {}", device);
  if (math != GpuMath::Full)
    line += fmt::format(" --gpu-math {}", gpuMathNames[static_cast<size_t>(math)]);
  return line + (coldCache ? " --cold-cache" : "");
}

Result<void> checkMemory(const Problem& problem, const Plan& plan, Index outputs, bool errorMaps,
                         double available) {
  const auto bytesOf = [](const Shape& shape, DType type) {
    return static_cast<double>(elementCount(shape) * traits(type).bytes);
  };
  const TensorTypes types = problem.types();
  std::vector<std::string> parts;
  const double out = bytesOf(plan.shape, types.out);
  // Of the copies for a back end that takes one type.
  double converted =
      outputs > 0 && types.out != types.working() ? bytesOf(plan.shape, types.working()) : 0;
  for (const auto& [role, name] : {std::pair(Role::A, 'A'), {Role::B, 'B'}, {Role::Addend, 'C'}}) {
    if (role == Role::Addend && !problem.readsAddend()) continue;
    const Shape& shape = problem.operand(role).shape;
    parts.push_back(fmt::format("{} {}", name, formatBytes(bytesOf(shape, problem.typeOf(role)))));
    if (outputs > 0 && problem.typeOf(role) != types.working())
      converted += bytesOf(shape, types.working());
  }
  const double maps =
      errorMaps ? ErrorMaps::bytes(problem.dtype, elementCount(plan.shape), outputs) : 0;
  const auto& file = problem.checked;
  const double checked = file ? bytesOf(file->shape, typeToRead(problem, *file)) : 0;
  const double needed = plan.bytes + out * static_cast<double>(outputs - 1) + converted + checked +
                        maps + workingBytes;
  if (needed <= available) return {};

  if (converted > 0) parts.push_back("converted copies " + formatBytes(converted));
  if (file) parts.push_back("the output to check " + formatBytes(checked));
  if (outputs > 0)
    parts.push_back("Out " + formatBytes(out) +
                    (outputs > 1 ? fmt::format(" for each of {} back ends", outputs) : ""));
  if (errorMaps) parts.push_back("the reference " + formatBytes(maps));
  return fail(ErrorCode::Limit, "This run needs {} of memory ({}), but {} is available.",
              formatBytes(needed), fmt::join(parts, ", "), formatBytes(available));
}

Result<Job> planJob(const Problem& problem, RunOptions options, Progress& progress) {
  if (options.threads == 0) options.threads = defaultThreads();
  MATLENS_TRY(Plan plan, infer(problem).plan);
  return Job{operationOf(problem), std::move(plan), {}, {}, std::move(options), &progress};
}

Result<Results> runJob(const Problem& problem, Job job, std::span<const Backend> backends,
                       std::shared_ptr<const Oracle> oracle) {
  const RunOptions& options = job.options;
  Progress& progress = *job.progress;

  Results results;
  Report& report = results.report = {.shapeA = problem.a.shape,
                                     .shapeB = problem.b.shape,
                                     .shapeAddend = problem.addend.value_or(Operand()).shape,
                                     .types = problem.types(),
                                     .shape = job.plan.shape,
                                     .flop = job.plan.flop,
                                     .bytes = job.plan.bytes,
                                     .processor = processorName(),
                                     .threads = options.threads};
  MATLENS_TRY(const auto chosen, inField("backend", chooseBackends(options, backends, report)));
  const std::optional<TensorFile>& toCheck = problem.checked;
  if ((!chosen.empty() || toCheck) && job.operands.a.data() == nullptr) {
    MATLENS_CHECK(checkMemory(problem, job.plan, std::ssize(chosen),
                              options.verify && options.keepErrorMaps, availableMemory()));
    MATLENS_TRY(job.operands, loadOperands(problem, options.threads, progress));
  }
  std::vector<Candidate> candidates;
  for (const ChosenBackend& choice : chosen) {
    if (const Result<Candidate> ran = runBackend(choice, problem, job, report)) {
      candidates.push_back(*ran);
    } else if (choice.required || ran.error().code != ErrorCode::Unavailable) {
      return Failure(ran.error());
    } else {
      report.skipped.push_back({choice.backend->name, choice.backend->title, ran.error().message});
    }
  }
  if (toCheck) {
    MATLENS_TRY(candidates.emplace_back(),
                inField("check", readOutput(problem, *toCheck, job.plan.shape, progress)));
    report.runs.push_back(
        {"file", toCheck->label(), "another kernel", "Read from " + toCheck->label() + "."});
  }
  if (report.runs.empty()) {
    return fail(ErrorCode::Unavailable, "No back end can run. {}",
                report.skipped.empty() ? "Choose at least one." : report.skipped[0].reason);
  }
  for (const Candidate& candidate : candidates) results.outputs.push_back(candidate.output);
  if (!options.verify && !toCheck) return results;
  // A faulty kernel may read C although beta is 0.
  if (toCheck && problem.addend && !problem.readsAddend()) {
    MATLENS_TRY(job.operands.addend,
                inField("addend", loadOperand(problem, Role::Addend, options.threads, progress)));
  }
  if (!oracle) oracle = std::make_shared<ProductOracle>(job.operation, job.operands);
  MATLENS_CHECK(verifyRuns(oracle, job, candidates, results));
  return results;
}

Result<Results> runProblem(const ProblemText& text, const Problem& problem,
                           const RunOptions& options, Progress& progress,
                           std::span<const Backend> backends) {
  MATLENS_TRY(Job job, planJob(problem, options, progress));
  MATLENS_TRY(Results results, runJob(problem, std::move(job), backends));
  results.report.text = withAbsolutePaths(text);
  results.report.command = commandFor(results.report, options);
  return results;
}

Result<Results> runProblem(const ProblemText& text, const RunOptions& options, Progress& progress,
                           std::span<const Backend> backends) {
  MATLENS_TRY(const Problem problem, parseProblem(text));
  return runProblem(text, problem, options, progress, backends);
}

Result<Results> runProblem(const ProblemText& text, const RunOptions& options, Progress& progress) {
  return runProblem(text, options, progress, builtInBackends());
}

}  // namespace matlens
