#pragma once

#include <functional>

#include "engine/sweep/case.h"

namespace matlens {

/// Drops options and axes and lowers sizes for as long as `stillFails`, which is asked about each
/// case at most once, and only about cases within the scope. The effort is bounded.
Result<Case> shrink(Case failing, const Scope& scope,
                    const std::function<Result<bool>(const Case&)>& stillFails);

}  // namespace matlens
