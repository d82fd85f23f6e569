#pragma once

#include "engine/backends/backend.h"
#include "engine/operations/oracle.h"
#include "engine/problem/problem.h"
#include "engine/run/runner.h"

// The steps of `runProblem`, for those who bring their own values or back ends.
namespace matlens {

/// Refuses a run that would not fit in `available` bytes, naming the sizes.
Result<void> checkMemory(const Problem& problem, const Plan& plan, Index outputs, bool errorMaps,
                         double available);

/// A job without its tensors.
Result<Job> planJob(const Problem& problem, RunOptions options, Progress& progress);

/// Runs, times and verifies the job of a problem, and loads its operands unless it has them. The
/// report lacks the problem's text and the command. Without an oracle, it judges by the job's
/// product.
Result<Results> runJob(const Problem& problem, Job job, std::span<const Backend> backends,
                       std::shared_ptr<const Oracle> oracle = nullptr);

/// `problem` is what `text` says.
Result<Results> runProblem(const ProblemText& text, const Problem& problem,
                           const RunOptions& options, Progress& progress,
                           std::span<const Backend> backends);
Result<Results> runProblem(const ProblemText& text, const RunOptions& options, Progress& progress,
                           std::span<const Backend> backends);

}  // namespace matlens
