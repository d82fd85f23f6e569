#pragma once

#include "engine/plan/inference.h"

// A plan in words.
namespace matlens {

std::vector<Step> explainSteps(const Problem& problem, const Inference& inference);

std::string_view nameOf(AxisRole role);

/// "24", "1 → 8" for an axis that stretches, or "(1)" for one that the tensor does not have.
std::string sizeLabel(const AlignedAxis& axis, const AxisCell& cell);

/// How heads divide the axis, or else its name, if that says more than its size.
std::string noteLabel(const AxisCell& cell);

/// The sizes of the product of one batch item and head: [rows, depth] × [depth, columns].
struct HeadSizes {
  SymbolicSize rows, depth, columns;
  SymbolicShape batch;
};
HeadSizes headSizes(const Problem& problem, const Plan& plan);

/// "ᵀ", "ᴴ" or nothing.
std::string_view opMark(const Operand& operand);

/// "[2, 3, 24] × [24, 4] → [2, 3, 16]"
std::string headline(const Problem& problem, const Result<Plan>& plan);

/// "4 heads · 8 products of 3×6 by 6×4 · 1,152 FLOP · float32"
std::string summary(const Problem& problem, const Plan& plan);

}  // namespace matlens
