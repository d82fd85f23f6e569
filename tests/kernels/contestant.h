#pragma once

#include "engine/backends/backend.h"

namespace matlens::bench {

using Ways = std::vector<std::unique_ptr<Execution>>;

/// Every way in which the named contestant can do a job. The benchmark keeps the fastest.
Ways waysOf(std::string_view name, const Job& job);

}  // namespace matlens::bench
