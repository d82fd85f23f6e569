#pragma once

#include "engine/plan/product.h"
#include "engine/problem/problem.h"

namespace matlens {

/// One batch item of a tensor, after its transpose. A vector has one row or one column.
struct MatrixLayout {
  Index rows = 1, columns = 1;
  Index rowStride = 0, columnStride = 0;
};

/// How a problem whose shapes multiply is computed. It holds no values.
struct Plan {
  Shape shape;  ///< Of Out.
  Shape batch;  ///< The leading axes of `shape`.
  MatrixLayout a, b, out;

  Index heads = 1;
  Index kvHeads = 1;
  Split split = Split::Rows;
  Index depth = 0;        ///< The terms of each sum.
  Index headColumns = 0;  ///< The columns of Out that each head gives.

  /// Its batch axes are those of `batch`, then the key/value heads, then the heads within each.
  Product product;

  SymbolicShape symbols;               ///< `shape`, with any unknowns.
  std::vector<std::string> axisNames;  ///< One for each axis of `shape`; empty where it has none.

  double flop = 0;
  double bytes = 0;  ///< Reading each operand once and writing Out once.

  Index items() const { return elementCount(batch); }
};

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
