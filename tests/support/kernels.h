#pragma once

#include "tests/support/jobs.h"

// Kernels written without the engine's help, right and wrong, whose outputs the verifier judges.
namespace matlens::test {

using TermFactors = std::vector<std::pair<Value, Value>>;
/// One element from the factors of its terms, before alpha and the addend.
using Kernel = std::function<Value(TermFactors)>;

/// Term k goes to running sum number (k / block) % lanes, and every sum is rounded to `sums`.
Kernel summing(DType sums, size_t block = 1, size_t lanes = 1, bool fused = false);
Kernel pairwise(DType sums);
/// As tensor cores do: four terms at a time, cut to float32.
Kernel truncating();
Kernel reversed(const Kernel& kernel);
Kernel withInputs(const std::function<double(double)>& narrow, const Kernel& kernel);

/// Fills Out of [..., M, K] × [..., K, N], with equal batch axes and an addend of Out's shape.
void computeWith(const TestJob& job, const Kernel& kernel);

/// The id of the likeliest diagnosis, or else the grade.
std::string firstDiagnosis(const Verdict& verdict);

}  // namespace matlens::test
