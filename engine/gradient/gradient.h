#pragma once

#include "engine/run/checking.h"
#include "engine/run/run_job.h"

// The gradients of A and B, given dOut, the gradient of Out. For complex numbers they follow
// PyTorch's convention. Arrays of two hold that of A, then that of B.
namespace matlens {

inline constexpr std::array gradientRoles{Role::A, Role::B};
inline constexpr std::array<std::string_view, 2> gradientNames{"dA", "dB"};

/// A problem with the values that its gradients depend on.
struct GradientInputs {
  Problem problem;
  Plan plan;
  Operands operands;  ///< Without C, which the gradients do not depend on.
  Tensor outGradient;
};

/// `outGradient` is a file, values, or Out's shape. For a shape or for no text, dOut is generated.
Result<GradientInputs> loadGradientInputs(const ProblemText& text, const std::string& outGradient,
                                          int threads, Progress& progress);

/// Runs, times and verifies both on each back end. Each output has its operand's shape; the reports
/// give positions in the shape of GradientOracle.
Result<std::array<Results, 2>> runGradients(const GradientInputs& inputs, const RunOptions& options,
                                            Progress& progress,
                                            std::span<const Backend> backends = builtInBackends());

/// Both gradients of a problem, with what they were computed from.
struct Gradients {
  GradientInputs inputs;
  std::array<Results, 2> results;
  std::array<std::optional<Verdict>, 2> checked;  ///< On another kernel's, once those are judged.

  /// Of all runs and of what was checked. Nothing if none has a verdict.
  std::optional<Grade> worstGrade() const;
};

/// The whole job: `loadGradientInputs`, and then `runGradients`.
Result<Gradients> computeGradients(const ProblemText& text, const std::string& outGradient,
                                   const RunOptions& options, Progress& progress);

/// One row for each gradient and back end, with unrounded numbers.
std::string toCsv(const std::array<Results, 2>& gradients);

/// Judges a gradient that was computed elsewhere.
Result<Verdict> verifyGradient(const GradientInputs& inputs, Role role, Candidate candidate,
                               int threads, Progress& progress);
/// The same for a file or for typed values, which are read as `check` reads them.
Result<Verdict> verifyGradient(const GradientInputs& inputs, Role role, const std::string& path,
                               int threads, Progress& progress);

}  // namespace matlens
