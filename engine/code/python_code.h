#pragma once

#include "engine/code/code.h"

namespace matlens {

/// Defines `matmul(a, b)`, or `matmul(a, b, c)` if the problem reads an addend.
std::string pythonCode(const Problem& problem, const Plan& plan, CodeTarget target);

}  // namespace matlens
