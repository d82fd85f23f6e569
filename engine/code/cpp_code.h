#pragma once

#include "engine/plan/inference.h"

// Each defines `matmul` on row-major buffers, and a `main` that calls it on tensors of ones.
namespace matlens {

std::string eigenCode(const Problem& problem, const Plan& plan);
std::string cublasCode(const Problem& problem, const Plan& plan);

}  // namespace matlens
