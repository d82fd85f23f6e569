#pragma once

#include "engine/core/dtype.h"
#include "engine/plan/product.h"

namespace matlens::cpu {

/// The register tiles of one instruction level.
struct Geometry {
  Index vectorBytes;
  Index tileVectors;  ///< Across an outer-product tile.
};

inline constexpr Index tileRows = 6;
inline constexpr Index dotRows = 4;
inline constexpr Index dotColumns = 2;
/// Rows of A prepared at a time: whole tiles of both kinds, and whole vectors to transpose.
inline constexpr Index stripRows = 48;

enum class Route {
  Outer,  ///< Vectors run along the columns of B and Out.
  Dot,    ///< Vectors run along the sums, for products with very few columns.
};

/// Every decision of the tuned back end, made once from shapes and strides alone.
struct Schedule {
  Product product;  ///< Folded, and swapped if `swapped`.
  bool swapped = false;
  Route route = Route::Outer;

  // Each tensor is used where it lies, unless its type or layout needs a copy in scratch memory.
  bool packA = false;
  bool packB = false;
  bool bufferOut = false;

  /// One task is this many steps of the item axis, rows and columns; it takes `depth` terms a time.
  Index items = 1, rows = 1, columns = 1, depth = 1;
  Axis itemAxis;
  Axes otherBatch;
  int threads = 1;

  /// Scratch memory of each item, in elements of the type of the sums.
  Index packedA = 0, packedB = 0, buffered = 0;

  Index tasks() const;
  Index scratchPerThread() const { return roundUp(items * (packedA + packedB + buffered), 64); }
};

/// The product must not be empty. The order of summation does not depend on `threads`.
Schedule makeSchedule(const Product& product, DType type, Geometry geometry, int threads);

}  // namespace matlens::cpu
