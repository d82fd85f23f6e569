#pragma once

#include "engine/core/progress.h"
#include "engine/core/tensor.h"
#include "engine/run/report.h"

namespace matlens {

struct ErrorMaps;

/// A report with the tensors behind it.
struct Results {
  Report report;
  std::vector<Tensor> outputs;  ///< One for each of Report::runs.
  /// With RunOptions::keepErrorMaps, if the run was verified.
  std::shared_ptr<const ErrorMaps> maps;
};

/// The whole job: reads the problem, runs and times each back end, and verifies every output.
/// An output to check comes last among the runs, as the back end "file", without timings.
Result<Results> runProblem(const ProblemText& text, const RunOptions& options, Progress& progress);

/// The options that repeat these runs.
std::string toArguments(const std::vector<Run>& runs, const RunOptions& options);

}  // namespace matlens
