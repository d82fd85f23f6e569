#pragma once

#include "engine/verify/verify.h"

namespace matlens {

bool hasIntegerData(const Reference& reference);

/// Whether every element is a number of this precision.
bool holdsOnly(const Tensor& tensor, const Precision& precision);

/// The rule for a candidate, from its type, what it declares and what its values show. With
/// declared narrow inputs, the rule has a reference of its own, on operands rounded as the kernel
/// rounds them.
Result<Rule> chooseRule(const Reference& reference, bool integerData, const Candidate& candidate,
                        const Progress& progress);

/// The 16-bit type in which a foreign kernel means to sum, if any.
std::optional<DType> intendedSums(const Problem& problem, const Arithmetic& arithmetic);

/// What the rule grants beyond the problem's own type, for the verdict's message.
std::vector<std::string> describeConcessions(const Rule& rule, const Reference& original,
                                             DType outputType);

}  // namespace matlens
