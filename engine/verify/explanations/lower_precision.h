#pragma once

#include "engine/verify/explanations/explanation.h"

namespace matlens {

/// The lower precision that fits the samples best, without asking whether that can be chance.
Findings fitLowerPrecision(const Evidence& evidence);

}  // namespace matlens
