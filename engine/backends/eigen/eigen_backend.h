#pragma once

#include "engine/backends/backend.h"

namespace matlens {

/// One Eigen product per matrix, as most runtimes do it.
Backend eigenBackend();

}  // namespace matlens
