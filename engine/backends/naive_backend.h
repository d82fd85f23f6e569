#pragma once

#include "engine/backends/backend.h"
#include "engine/operations/oracle.h"

namespace matlens {

/// The reference of `oracle`, or else of each job's product, timed and rounded to the type of Out.
Backend naiveBackend(const std::shared_ptr<const Oracle>& oracle = nullptr);

}  // namespace matlens
