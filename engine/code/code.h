#pragma once

#include "engine/plan/inference.h"

// Programs that compute a problem with other libraries.
namespace matlens {

enum class CodeTarget { Numpy, Torch, Einsum, Tensorflow, Paddle, Eigen, Cublas };
inline constexpr std::array<std::string_view, 7> codeTargetNames{
    "numpy", "torch", "einsum", "tensorflow", "paddle", "eigen", "cublas"};

inline bool isPython(CodeTarget target) { return target < CodeTarget::Eigen; }

/// Also takes `np`, `pytorch` and `tf`.
Result<CodeTarget> parseCodeTarget(std::string_view text);

/// A whole program: a function `matmul`, and a main part that calls it. `plan` is the problem's.
std::string generateCode(const Problem& problem, const Plan& plan, CodeTarget target);

// The parts of `generateCode`, a file for each language.

/// Defines `matmul(a, b)`, or `matmul(a, b, c)` if the problem reads an addend.
std::string pythonCode(const Problem& problem, const Plan& plan, CodeTarget target);

/// Each defines `matmul` on row-major buffers, and a `main` that calls it on tensors of ones.
std::string eigenCode(const Problem& problem, const Plan& plan);
std::string cublasCode(const Problem& problem, const Plan& plan);

}  // namespace matlens
