#pragma once

#include <memory>

#include "engine/run/limits.h"
#include "engine/run/report.h"
#include "engine/run/scaling.h"
#include "ui/scenes/scene.h"

namespace matlens {

/// A chart, and the notes that go beside it.
struct ExplainedChart {
  std::unique_ptr<Scene> chart, notes;
};

/// The report's runs on this processor under the roofs that the limits make.
ExplainedChart rooflineChart(const Report& report, const Limits& limits);
ExplainedChart scalingChart(const Scaling& scaling);

/// "Batch size", "Threads"
QString titleOf(Varied varied);

}  // namespace matlens
