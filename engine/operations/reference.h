#pragma once

#include <functional>
#include <memory>

#include "engine/core/progress.h"
#include "engine/operations/oracle.h"
#include "engine/operations/rounding.h"
#include "engine/operations/wide_sums.h"

namespace matlens {

/// One element of the true result, and how large the numbers in its sum were.
struct Expected {
  Value value;
  Value remainder;       ///< What `value` lost in being rounded to double.
  Value addend;          ///< beta·C
  double magnitude = 0;  ///< Σ|a·b|
  double peak = 0;       ///< The largest partial sum, taken in order.
  double oneSided = 0;   ///< The partial sum furthest from 0 that any order can reach.
  /// What the digits missing from printed operands do to it if their errors are independent, and
  /// what they can do at most.
  double printed = 0, printedWorst = 0;

  /// How far an output lies from it.
  Value errorOf(Value output) const { return (output - value) - remainder; }
};

/// What a kernel does to its inputs before it multiplies them. The default is nothing.
struct Variation {
  struct Input {
    std::optional<Rounding> rounding;
    double scale = 1;            ///< After it, the value is rounded once more.
    bool scalesInSingle = true;  ///< The scaled value passes through float32.

    double apply(double value) const;
    bool operator==(const Input&) const = default;
  };

  Input a, b;
  std::optional<Value> alpha, beta;  ///< In place of the epilogue's.
  std::optional<Rounding> addend;    ///< Of beta·C.

  bool operator==(const Variation&) const = default;
};

/// Row-major real matrices whose product is some terms of a tile. A complex element has two
/// columns.
struct Factors {
  std::vector<double> a, b;
};

/// An oracle's sums in plain loops: in float64, or in double-double for f64 and c128.
class Reference {
 public:
  /// Out is computed in tiles so that each operand value is widened once for many sums.
  static constexpr Index tileSize = 64;

  explicit Reference(std::shared_ptr<const Oracle> oracle, const Variation& variation = {});

  const Oracle& oracle() const { return *oracle_; }
  const Variation& variation() const { return variation_; }
  const Epilogue& epilogue() const { return epilogue_; }
  Reference with(const Variation& variation) const { return Reference(oracle_, variation); }

  /// Calls `work(tiles)` on several threads, for stretches of tiles that are worth a task.
  Result<void> forEachTask(int threads, Progress& progress,
                           const std::function<void(std::span<const Tile>)>& work) const;

  /// Passes on the factors of these terms of a tile, a chunk of `count` real terms at a time.
  void readFactors(const Tile& tile, TermRange terms, const Progress& progress,
                   const std::function<void(const Factors&, Index count)>& visit) const;

  Expected at(Index element, const Progress& progress) const;
  /// The products a·b of an element's real (`part` 0) or imaginary sum, in order.
  std::vector<double> termsOf(Index element, Index part, const Progress& progress) const;

  /// Rounds every element into a tensor.
  Result<void> store(const Tensor& out, int threads, Progress& progress) const;

 private:
  std::shared_ptr<const Oracle> oracle_;
  Variation variation_;
  Epilogue epilogue_;
};

/// The reference for one tile at a time.
class TileSums {
 public:
  explicit TileSums(const Reference& reference, bool withMagnitudes = true);

  void compute(const Tile& tile, const Progress& progress);
  /// Valid until the next call.
  std::span<const Expected> row(Index i);
  /// The index in Out of the last row's first element.
  Index firstOfRow() const { return first_; }
  /// Rounds the last row into its place in a tensor.
  void storeRow(const Tensor& out) const;

 private:
  void addPrinting(const Factors& factors, Index count);
  void finish(Index element, Expected& expected) const;

  const Reference& reference_;
  Tile tile_{};
  WideSums sums_;
  bool printed_;
  WideSums printedWorst_, printedSquares_;
  std::vector<Expected> row_;
  Index first_ = 0;
};

}  // namespace matlens
