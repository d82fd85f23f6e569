#pragma once

#include <cstddef>
#include <memory>

#include "engine/core/shape.h"

namespace matlens {

/// Aligned for any vector instruction, and not initialised. Huge pages, which large blocks get
/// anyway, spread a block evenly over the sets of the second-level cache.
Result<std::shared_ptr<std::byte>> allocateBytes(Index bytes, bool hugePages = false);

}  // namespace matlens
