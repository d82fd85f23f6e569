#pragma once

#include <functional>
#include <span>

#include "engine/problem/operands.h"
#include "engine/verify/geometry.h"

namespace matlens {

/// One element of the true product, and how large the numbers in its sum were.
struct Expected {
  Value value;
  Value remainder;       ///< What `value` lost in being rounded to double.
  double magnitude = 0;  ///< Σ|a·b|
  double peak = 0;       ///< The largest partial sum, taken in order.
  double oneSided = 0;   ///< The largest partial sum that any order can reach.
  Value addend;          ///< beta·C

  /// How far an output lies from it.
  Value errorOf(Value output) const { return (output - value) - remainder; }
};

/// Factors of consecutive terms of one real sum.
struct Terms {
  std::vector<double> a, b;
};

/// The naive product, in float64 for narrower types and double-double for f64 and c128.
///
/// It is the deliberate second implementation: it reads the Problem with its own index arithmetic
/// and shares nothing with the planner or the kernels, so a fault there cannot hide in both.
/// A complex sum of K terms is worked as two real sums of 2K terms.
class Reference {
 public:
  /// Receives neighbouring elements of one row of Out, with the flat index of the first.
  using RowVisitor = std::function<void(Index first, std::span<const Expected> row)>;
  static constexpr Index tileSize = 64;
  enum class Detail { ValuesOnly, WithMagnitudes };

  /// The shapes must multiply.
  Reference(const Problem& problem, Operands operands);

  const Problem& problem() const { return problem_; }
  const Operands& operands() const { return operands_; }
  const Geometry& geometry() const { return geometry_; }
  const Shape& shape() const { return geometry_.shape; }
  Index termCount() const { return geometry_.depth * parts_; }

  /// Out is computed in tiles so that each operand value is widened once for many sums.
  Index tileCount() const;
  /// Enough tiles to be worth handing to a thread.
  Index tilesPerTask() const;
  void computeTiles(Index begin, Index end, Detail detail, const Progress& progress,
                    const RowVisitor& visit) const;

  Expected at(Index element) const;

  /// Passes on the terms of an element's real (`part` 0) or imaginary sum, a chunk at a time.
  void readTerms(Index element, Index part, bool reversed, const Progress& progress,
                 const std::function<void(const Terms&)>& visit) const;

 private:
  struct Tile : Site {
    Index rows = 1, columns = 1;
  };
  struct Scratch;

  void gather(const Tile& tile, Index first, Index count, Terms& terms) const;
  void compute(const Tile& tile, Detail detail, const Progress& progress, Scratch& scratch,
               const RowVisitor& visit) const;
  void scale(Index element, Expected& expected) const;

  Problem problem_;
  Operands operands_;
  Geometry geometry_;
  Index parts_;
};

/// Rounds a row that a Reference has passed on into a tensor.
void storeValues(std::span<const Expected> row, const Tensor& tensor, Index first);

}  // namespace matlens
