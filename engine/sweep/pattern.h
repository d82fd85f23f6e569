#pragma once

#include <span>

#include "engine/sweep/case.h"

namespace matlens {

/// What sets the failing cases apart from the passing ones, as a sentence, or nothing if no short
/// one does: "In every failing case K is not a multiple of 8. That holds for no passing case."
std::string describePattern(std::span<const Case> failing, std::span<const Case> passing);

}  // namespace matlens
