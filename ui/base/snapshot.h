#pragma once

#include <memory>

#include "engine/plan/explain.h"
#include "engine/plan/fixes.h"
#include "engine/plan/inference.h"
#include "engine/run/runner.h"
#include "ui/base/strings.h"

namespace matlens {

/// A problem that parsed, and all that follows from it without running. Views share and draw it.
struct Snapshot {
  Problem problem;
  Inference inference;
  std::vector<Fix> fixes;

  Snapshot(const ProblemText& text, Problem parsed)
      : problem(std::move(parsed)), inference(infer(problem)) {
    if (!inference.plan) fixes = suggestFixes(text, problem);
  }

  const Plan* plan() const { return inference.plan ? &*inference.plan : nullptr; }
  QString headline() const { return qt(matlens::headline(problem, inference.plan)); }
};

using SharedSnapshot = std::shared_ptr<const Snapshot>;
using SharedResults = std::shared_ptr<const Results>;

}  // namespace matlens
