#pragma once

#include <array>
#include <string_view>

namespace matlens {

/// What the judge can say is wrong with an output. docs/verifying.md describes each.
enum class Cause {
  Transpose,
  Strides,
  BatchPairing,
  HeadSplit,
  KvHeads,
  Conjugate,
  KTail,
  Terms,
  Unwritten,
  EdgeTile,
  IndexLimit,
  StaleOutput,
  Scale,
  Offset,
  Addend,
  Activation,
  NarrowInputs,
  NarrowAccumulator,
  StoreRounding,
  Isolated,
  WrongShape,
};

/// The id of a diagnosis with this cause.
inline std::string_view nameOf(Cause cause) {
  constexpr auto names =
      std::to_array<std::string_view>({"transpose",  "strides",       "batch-pairing",
                                       "head-split", "kv-heads",      "conjugate",
                                       "k-tail",     "terms",         "unwritten",
                                       "edge-tile",  "index-limit",   "stale-output",
                                       "scale",      "offset",        "addend",
                                       "activation", "narrow-inputs", "narrow-accumulator",
                                       "rounding",   "isolated",      "shape"});
  static_assert(names.size() == static_cast<size_t>(Cause::WrongShape) + 1);
  return names[static_cast<size_t>(cause)];
}

}  // namespace matlens
