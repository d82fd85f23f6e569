#pragma once

#include "engine/sweep/case.h"

namespace matlens {

/// Up to `count` cases within a scope: those chosen for known kinds of fault, and random ones for
/// the rest. The list depends on the arguments alone. Large cases come last.
std::vector<Case> listCases(const Scope& scope, Index count, std::uint64_t seed);

}  // namespace matlens
