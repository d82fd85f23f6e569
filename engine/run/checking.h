#pragma once

#include "engine/problem/problem.h"
#include "engine/verify/verify.h"

// What every command does to have someone else's output judged.
namespace matlens {

/// An output of a file or of a user's kernel, with all that the problem says about it.
Candidate foreignOutput(const Problem& problem, const Tensor& output);

/// The type in which `readOutput` holds a file's values.
DType typeToRead(const Problem& problem, const TensorFile& file);
/// The output in a file, for an Out of this shape.
Result<Candidate> readOutput(const Problem& problem, const TensorFile& file, const Shape& shape,
                             Progress& progress);

/// Judges one output of the product of these values.
Result<Verdict> verifyProduct(const Matmul& matmul, const Operands& operands,
                              const Candidate& candidate, int threads, Progress& progress);

}  // namespace matlens
