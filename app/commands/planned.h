#pragma once

#include "app/commands/commands.h"

namespace matlens {

struct Planned {
  Problem problem;
  Inference inference;
};

/// The alignment table, with a mark under each axis that clashes.
std::string drawAlignment(const std::vector<AlignedAxis>& axes);

/// Starts the answer with the shapes. If they clash, it draws them and the error has fixes.
Result<Planned> plan(const ProblemText& text, Answer& answer);

}  // namespace matlens
