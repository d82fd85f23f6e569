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
  std::optional<Inspector> inspector;
};

/// Refuses a run that would not fit in `available` bytes, naming the sizes.
Result<void> checkMemory(const Problem& problem, const Plan& plan, Index outputs, bool errorMaps,
                         double available);

/// The whole job: reads the problem, runs and times each back end, and verifies every output.
Result<Results> runProblem(const ProblemText& text, RunOptions options, Progress& progress,
                           std::span<const Backend> backends = builtInBackends());

}  // namespace matlens
