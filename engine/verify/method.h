#pragma once

#include "engine/operations/cause.h"
#include "engine/operations/reference.h"

namespace matlens {

/// One way in which a kernel may have computed its output. Rule says what each allows.
struct Method {
  Variation variation;
  DType sums = DType::F32;
  /// How often a term enters sums that are cut toward zero: once on tensor cores, and three times
  /// where they build a float32 product from TF32 ones.
  int cuts = 0;
  bool flushesSums = false;

  /// Roundings within the epilogue: of the bare sum, and of alpha times it.
  std::optional<Rounding> ofSum, ofProduct;
  Rounding store;
  bool fromText = false;  ///< The output is digits, and need not be a value that `store` gives.
  PrintedRounding printedOutput;

  /// Only some elements need have been computed so: edge tiles often take another path.
  bool partly = false;
  /// What sets it apart, each fit to follow "allowing for" or "matches".
  std::vector<std::string> notes;
  /// The diagnosis, if it is a lower precision than the one asked for.
  std::optional<Cause> cause;

  bool operator==(const Method&) const = default;
};

/// "The output matches inputs rounded to TF32."
std::string describeMatch(const Method& method);

}  // namespace matlens
