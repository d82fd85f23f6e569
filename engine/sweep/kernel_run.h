#pragma once

#include "engine/gradient/gradient.h"
#include "engine/run/runner.h"
#include "engine/sweep/kernel_choice.h"

namespace matlens {

class KernelHost;

/// The name by which RunOptions and reports know a foreign kernel.
inline constexpr std::string_view kernelBackend = "kernel";

struct KernelResults {
  Results results;
  std::string printed;    ///< The end of what the kernel printed in one call.
  bool hasOutput = true;  ///< If not, its tensor among the results holds only poison.
};

/// `runProblem` with a foreign kernel among the back ends, in a process that lasts for this run.
/// A crash, a hang or a write out of bounds is its verdict, and the other back ends still run.
Result<KernelResults> runWithKernel(const ProblemText& text, const RunOptions& options,
                                    const KernelChoice& kernel, Progress& progress,
                                    std::span<const Backend> backends = builtInBackends());

/// The same in a process that is already there.
Result<KernelResults> runWithKernel(const ProblemText& text, const RunOptions& options,
                                    KernelHost& host, KernelLayout layout, Progress& progress,
                                    std::span<const Backend> backends = {});

struct KernelGradients {
  std::array<Verdict, 2> verdicts;
  std::string printed;
};

/// Has the kernel compute both gradients, and judges them.
Result<KernelGradients> examineGradients(const GradientInputs& inputs, const RunOptions& options,
                                         KernelHost& host, KernelLayout layout, Progress& progress);

}  // namespace matlens
