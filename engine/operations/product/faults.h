#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/operations/cause.h"
#include "engine/operations/product/matmul.h"

// The mistakes that real kernels make, as data. The verifier tries them on an output, and the
// lessons switch them on.
namespace matlens {

/// The index that is used in place of the right one. An empty function changes nothing.
using Remap = std::function<Index(Index)>;

struct Fault {
  Cause cause = Cause::Strides;
  std::string title;    ///< "B is transposed"
  std::string message;  ///< What the output then equals, as a sentence.
  bool common = false;  ///< Worth showing to a class; the others are variations.

  Remap a, b;          ///< Of flat indices into the stored operands.
  Remap out;           ///< Which element of the product lands at a flat index of Out.
  Remap itemA, itemB;  ///< From an item of Out to the operand's item.
  Remap slice;         ///< From a head to its key/value head.
  std::optional<std::pair<Index, Index>> terms;  ///< The half-open range that is summed.
  bool conjugateA = false, conjugateB = false;   ///< The opposite of what was asked.
  std::optional<Value> alpha, beta;
};

/// Every fault that would change this product's output, simplest first.
std::vector<Fault> faultsOf(const Matmul& matmul);

/// What the output equals if only terms [first, end) of `depth` are summed, at one end.
std::string describeKeptTerms(Index first, Index end, Index depth);

}  // namespace matlens
