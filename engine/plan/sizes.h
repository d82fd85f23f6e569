#pragma once

#include "engine/problem/problem.h"

// Sizes that may be unknown, in sums and in sentences.
namespace matlens {

/// Whether it is a whole number whatever the unknowns are.
bool isWhole(const SymbolicSize& size);
SymbolicSize productOf(const SymbolicShape& sizes);

SymbolicSize headsOf(const Problem& problem);
SymbolicSize kvHeadsOf(const Problem& problem);
/// All but the last two axes.
SymbolicShape batchOf(const Operand& operand);

std::string formatCount(const SymbolicSize& count);                     ///< "1,152", "12*B"
std::string countOf(const SymbolicSize& count, std::string_view noun);  ///< "1 head", "H heads"
std::string timesText(const SymbolicSize& left, const SymbolicSize& right);  ///< "4×6", "H×D"

/// "8", "batch=8", or "T" where the name is all that is known.
std::string labelledSize(const SymbolicSize& size, std::string_view name);
/// "[batch=8, T, 768]". `names` is empty, or has one for each axis.
std::string labelledShape(const SymbolicShape& sizes, const std::vector<std::string>& names);

}  // namespace matlens
