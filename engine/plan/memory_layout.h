#pragma once

#include "engine/plan/trace.h"

// Where parts of the matrices lie in their tensors' memory. Offsets count elements.
namespace matlens {

inline constexpr Index cacheLineBytes = 64;

/// What is selected around a cell. `Sum` is the cells that take part with it, as `trace` has them.
enum class Part { Sum, Row, Column, Head, Item };
inline constexpr std::array<std::string_view, 5> partNames{"sum", "row", "column", "head", "item"};

/// Equal runs of consecutive elements, an equal distance apart.
struct Footprint {
  Index first = 0;
  Index runs = 0;
  Index length = 0;  ///< Of each run.
  Index stride = 0;  ///< From the start of one run to the start of the next.

  Index size() const { return runs * length; }
  Index end() const { return first + (runs - 1) * stride + length; }
  /// Counted for a tensor that starts at the start of a line.
  Index cacheLines(Index elementBytes) const;
  bool operator==(const Footprint&) const = default;
};

/// One tensor, with the part of it that is selected.
struct TensorLayout {
  Matrix matrix = Matrix::A;
  std::string name;  ///< "A"
  Shape shape;       ///< As stored.
  Index elementBytes = 0;
  Shape strides;

  Region region;
  Footprint footprint;
  std::string subscript;  ///< "A[0, 1, 6:12]"

  std::string stridesText;    ///< How the product steps through it.
  std::string footprintText;  ///< The runs and the cache lines.
};

/// A, B and Out, none of which may be empty. `cell` selects in its own matrix, and the cells that
/// take part with it select in the other two.
std::array<TensorLayout, 3> memoryLayout(const Problem& problem, const Plan& plan, Index item,
                                         const Cell& cell, Part part);

/// Whether all three tensors have elements.
bool hasMemory(const Plan& plan);

/// The cell that lies at `offset`, in whichever batch item that is.
Cell cellAt(const Plan& plan, Matrix matrix, Index offset);

}  // namespace matlens
