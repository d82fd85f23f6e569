#include "engine/sweep/sweep_target.h"

#include <fmt/format.h>

#include <algorithm>

#include "engine/core/stopwatch.h"
#include "engine/sweep/kernel_run.h"

namespace matlens {

SweepTarget::SweepTarget(const SweepRequest& request, const Progress& owner)
    : scope_(request.scope),
      options_(request.options),
      given_(request.given.has_value()),
      relay_([this, &owner](const std::stop_token& stop) {
        while (!stop.stop_requested() && !owner.cancelled()) {
          std::this_thread::sleep_for(std::chrono::milliseconds(5));
        }
        progress_.cancel();
      }) {
  options_.warmUp = options_.keepErrorMaps = false;
  options_.verify = true;
  options_.repeats = 0;
  if (request.kernel) host_.emplace(*request.kernel, options_.threads);
}

Result<void> SweepTarget::open(SweepReport& report) {
  return host_ ? openKernel(report) : openBackends(report);
}

Result<void> SweepTarget::openKernel(SweepReport& report) {
  MATLENS_CHECK(host_->start(progress_));
  options_.backends = {std::string(kernelBackend)};
  options_.optionalBackends = {};
  const KernelHost::Abilities& abilities = host_->abilities();
  report.subject = host_->choice().title();
  report.device = abilities.device;
  if (scope_.features.has(Feature::Gradients) && !abilities.gradients) {
    return fail(
        ErrorCode::BadArgument, "{} has no gradients. {}", report.subject,
        host_->choice().python.empty()
            ? "Define matlens_gradients."
            : "Beside a function f, define f_gradients(a, b, dout), or use --torch for autograd.");
  }
  if (!abilities.simple || given_) return {};
  if (scope_.features.has(Feature::Heads) || scope_.features.has(Feature::Scaling) ||
      scope_.types != std::vector{DType::F32}) {
    return fail(ErrorCode::BadArgument,
                "matlens_gemm takes plain float32 products. For other types, heads, alpha or an "
                "addend, define matlens_matmul.");
  }
  // Our host would do the rest for it, which would test nothing of the kernel.
  scope_.features &=
      Features{Feature::Empty, Feature::Special, Feature::Large, Feature::Huge, Feature::Gradients};
  scope_.dialect = "";
  report.notes.emplace_back(
      "matlens_gemm is given plain matrices. To test batches, vectors and strides, define "
      "matlens_matmul.");
  return {};
}

Result<void> SweepTarget::openBackends(SweepReport& report) {
  std::vector<std::string> names, devices;
  for (const Backend& backend : builtInBackends()) {
    const bool required = std::ranges::count(options_.backends, backend.name) > 0;
    if (!required && std::ranges::count(options_.optionalBackends, backend.name) == 0) continue;
    const Result<std::string> device = backend.probe(options_);
    if (device) {
      names.push_back(backend.name);
      devices.push_back(*device);
      continue;
    }
    const std::string reason =
        fmt::format("{} is not available. {}", backend.name, device.error().message);
    if (required) return fail(ErrorCode::Unavailable, "{}", reason);
    report.notes.push_back(reason);
  }
  options_.backends = names;
  options_.optionalBackends = {};
  report.subject = fmt::format("{}", fmt::join(names, ", "));
  report.device = fmt::format("{}", fmt::join(devices, "; "));
  return {};
}

void SweepTarget::setHurried(bool hurried) {
  if (host_) host_->setHurried(hurried);
}

/// The worst verdict stands.
void SweepTarget::record(const std::string& source, const Verdict& verdict,
                         Outcome& outcome) const {
  if (outcome.grade && *outcome.grade >= verdict.grade) return;
  outcome.grade = verdict.grade;
  const bool named = outcome.failed() && !source.empty();
  outcome.message = (named ? source + ": " : "") + verdict.message;
  outcome.diagnoses = verdict.diagnoses;
}

Result<void> SweepTarget::runProduct(Outcome& outcome) {
  KernelResults ran;
  if (host_) {
    MATLENS_TRY(ran,
                runWithKernel(outcome.text, options_, *host_, outcome.sample.layout, progress_));
  } else {
    MATLENS_TRY(ran.results, runProblem(outcome.text, options_, progress_));
  }
  const Report& report = ran.results.report;
  for (const Run& run : report.runs) {
    record(report.runs.size() > 1 ? run.backend : "", run.verdict.value(), outcome);
  }
  outcome.command = report.command;
  if (outcome.failed()) outcome.printed = ran.printed;
  return {};
}

Result<void> SweepTarget::runGradients(Outcome& outcome) {
  MATLENS_TRY(const GradientInputs inputs,
              loadGradientInputs(outcome.text, "", options_.threads, progress_));
  const std::string problem = toArguments(outcome.text);
  if (host_) {
    const KernelLayout layout = outcome.sample.layout;
    MATLENS_TRY(const KernelGradients found,
                examineGradients(inputs, options_, *host_, layout, progress_));
    for (size_t i = 0; i < found.verdicts.size(); ++i)
      record(std::string(gradientNames[i]), found.verdicts[i], outcome);
    outcome.command = fmt::format("matlens-cli sweep {} --with gradients {}", problem,
                                  host_->choice().with(layout).arguments());
    if (outcome.failed()) outcome.printed = found.printed;
    return {};
  }
  MATLENS_TRY(const auto results, matlens::runGradients(inputs, options_, progress_));
  for (size_t i = 0; i < results.size(); ++i) {
    for (const Run& run : results[i].report.runs)
      record(fmt::format("{} on {}", gradientNames[i], run.backend), run.verdict.value(), outcome);
  }
  outcome.command =
      fmt::format("matlens-cli grad {} {}", problem, toArguments(results[0].report.runs, options_));
  return {};
}

Result<Outcome> SweepTarget::run(const Case& sample) {
  const Stopwatch stopwatch;
  Outcome outcome{sample, scope_.admit(sample).value()};
  const Result<void> ran = sample.gradients ? runGradients(outcome) : runProduct(outcome);
  if (!ran) {
    const Error& error = ran.error();
    if (error.code != ErrorCode::Unavailable && error.code != ErrorCode::Limit)
      return Failure(error);
    outcome.message = error.message;
  }
  outcome.seconds = stopwatch.seconds();
  return outcome;
}

}  // namespace matlens
