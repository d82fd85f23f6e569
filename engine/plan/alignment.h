#pragma once

#include "engine/plan/inference.h"

// The first half of planning: which axes meet, and whether they fit. It knows nothing of strides.
namespace matlens {

struct Alignment {
  std::vector<AlignedAxis> axes;  ///< The batch axes, then rows, summed and columns.
  std::vector<Condition> conditions;
  Split split = Split::Rows;
  Result<void> fits;
};

Alignment align(const Problem& problem);

/// Whether two axes that meet have plain names, and not the same one.
bool namesDiffer(const AxisCell& a, const AxisCell& b);
/// Whether Out has more batch items than either operand.
bool stretchesBoth(const Inference& inference);

}  // namespace matlens
