#pragma once

#include "app/commands/commands.h"
#include "engine/plan/fixes.h"
#include "engine/plan/inference.h"

namespace matlens {

struct Planned {
  Problem problem;
  Inference inference;
};

/// The alignment table, with a mark under each axis that clashes.
std::string drawAlignment(const std::vector<AlignedAxis>& axes);

/// Starts the answer with the shapes. If they clash, it draws them and the error has fixes.
Result<Planned> plan(const ProblemText& text, Answer& answer);
/// The same for a problem that is parsed already, and may have unknown sizes.
Result<Planned> plan(const ProblemText& text, Problem problem, Answer& answer);

std::string listSteps(const std::vector<Step>& steps);
Json stepsJson(const std::vector<Step>& steps);

/// Its label, and the arguments that apply it.
std::string describeFix(const Fix& fix);

/// A list of numbers, with a string for each size that is not known.
Json toJson(const SymbolicShape& shape);

}  // namespace matlens
