#pragma once

#include <memory>

#include "engine/plan/fixes.h"
#include "engine/plan/inference.h"
#include "engine/run/runner.h"

namespace matlens {

/// A problem that parsed, and all that follows from it without running. Views share and draw it.
struct Snapshot {
  Problem problem;
  Inference inference;
  std::vector<Fix> fixes;

  const Plan* plan() const { return inference.plan ? &*inference.plan : nullptr; }
};

using SharedSnapshot = std::shared_ptr<const Snapshot>;
using SharedResults = std::shared_ptr<const Results>;

}  // namespace matlens
