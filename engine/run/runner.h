#pragma once

#include "engine/report/report.h"
#include "engine/verify/verify.h"

namespace matlens {

/// A report with the tensors behind it.
struct Results {
  Report report;
  std::vector<Candidate> outputs;  ///< One for each of Report::runs.
  /// With RunOptions::keepErrorMaps, if the run was verified.
  std::optional<ErrorMaps> maps;
};

/// Refuses a run that would not fit in `available` bytes, naming the sizes.
Result<void> checkMemory(const Problem& problem, const Plan& plan, Index outputs, bool errorMaps,
                         double available);

/// Runs, times and verifies a planned job, and loads its operands unless it has them. The report
/// lacks the problem's text and the command.
Result<Results> runJob(Job job, std::span<const Backend> backends = builtInBackends());

/// The whole job: reads the problem, runs and times each back end, and verifies every output.
/// An output to check comes last among the runs, as the back end "file", without timings.
Result<Results> runProblem(const ProblemText& text, const RunOptions& options, Progress& progress,
                           std::span<const Backend> backends = builtInBackends());

/// The options that repeat these runs.
std::string toArguments(const std::vector<Run>& runs, const RunOptions& options);

}  // namespace matlens
