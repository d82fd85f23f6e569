#pragma once

#include "engine/operations/product/plan.h"
#include "engine/problem/problem.h"

namespace matlens {

/// One axis of one tensor in the alignment table.
struct AxisCell {
  Index size = 1;
  std::string name;
  std::string note;        ///< How heads divide it: "4×6".
  bool added = false;      ///< The tensor does not have it; it counts as size 1.
  bool stretched = false;  ///< Its one entry serves every entry of Out.
  bool clashes = false;
  SymbolicSize symbol;  ///< `size`, with any unknowns.
};

enum class AxisRole { Batch, Rows, Summed, Columns };

/// Axes that must agree, one above the other.
struct AlignedAxis {
  AxisRole role = AxisRole::Batch;
  std::optional<AxisCell> a, b, addend, out;

  bool clashes() const {
    return (a && a->clashes) || (b && b->clashes) || (addend && addend->clashes);
  }
};

/// The rows of the alignment table.
inline constexpr std::array<std::pair<std::string_view, std::optional<AxisCell> AlignedAxis::*>, 4>
    alignedTensors{{{"A", &AlignedAxis::a},
                    {"B", &AlignedAxis::b},
                    {"C", &AlignedAxis::addend},
                    {"Out", &AlignedAxis::out}}};

struct Step {
  std::string title;
  std::string text;
};

/// What unknown sizes must satisfy for the shapes to multiply.
struct Condition {
  enum class Kind {
    Equal,
    Broadcast,  ///< They are equal, or either is 1.
    Stretch,    ///< They are equal, or `left` is 1.
    Multiple,   ///< `left` is a multiple of `right`.
  };
  Kind kind = Kind::Equal;
  SymbolicSize left, right;
  bool holds = true;  ///< Of the stand-ins.
};

/// Shape inference with its working shown. If it fails, the steps go as far as it came.
struct Inference {
  std::vector<AlignedAxis> axes;
  std::vector<Step> steps;
  MatrixLayout a, b;  ///< Known even when the shapes clash.
  Result<Plan> plan;
  std::vector<Condition> conditions;
};

/// The rules of the problem's dialect, extended by heads and an addend. Pure, and quick at any
/// size.
Inference infer(const Problem& problem);

}  // namespace matlens
