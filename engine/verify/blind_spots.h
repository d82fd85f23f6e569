#pragma once

#include "engine/verify/rule.h"

namespace matlens {

/// A sentence for each kind of fault that would pass with these shapes and values.
std::vector<std::string> findBlindSpots(const Rule& rule, const Tensor& output,
                                        const Progress& progress);

}  // namespace matlens
