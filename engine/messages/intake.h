#pragma once

#include <array>

#include "engine/problem/problem_text.h"

// What pasted text and dropped files mean for a problem.
namespace matlens {

using TextField = std::string ProblemText::*;

/// Dropped files and pasted values fill these in turn.
inline constexpr std::array<TextField, 3> tensorFields{&ProblemText::a, &ProblemText::b,
                                                       &ProblemText::check};

/// The place in `tensorFields` of the first of A and B that is still a shape, or else of the check.
size_t nextFreeField(const ProblemText& text);

/// The problem of a file whose tensors are named A, B, and perhaps C and Out. Nothing for others.
std::optional<ProblemText> withNamedTensors(ProblemText text, const std::string& path);

/// Whether pasted text is a spreadsheet's cells or a printed array.
bool holdsValues(const std::string& pasted);
/// Whether a one-line field can take it as it is.
bool fitsOneLine(const std::string& pasted);
/// Cells or a printed array, as the one line that an operand's field holds.
Result<std::string> valuesOnOneLine(const std::string& pasted);

}  // namespace matlens
