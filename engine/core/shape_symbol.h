#pragma once

#include <string>
#include <vector>

#include "engine/core/shape.h"

namespace matlens {

/// A size that may hold unknowns: `768`, `H*D`, `E/12`.
struct SymbolicSize {
  struct Power {
    std::string name;
    int exponent = 1;

    bool operator==(const Power&) const = default;
  };

  Index value = 1;  ///< With a stand-in for each unknown.
  Index factor = 1, divisor = 1;
  std::vector<Power> unknowns;

  static SymbolicSize known(Index size) { return {size, size, 1, {}}; }
  static SymbolicSize unknown(std::string name, Index standIn = 1) {
    return {standIn, 1, 1, {{std::move(name), 1}}};
  }
  bool isKnown() const { return unknowns.empty(); }
  bool operator==(const SymbolicSize&) const = default;
};

using SymbolicShape = std::vector<SymbolicSize>;

/// The product must be within the limits of a shape.
SymbolicSize operator*(const SymbolicSize& left, const SymbolicSize& right);
/// `right` must not be 0.
SymbolicSize operator/(const SymbolicSize& left, const SymbolicSize& right);

/// Whether they are equal whatever the unknowns are.
bool alwaysEqual(const SymbolicSize& left, const SymbolicSize& right);
/// False only if no positive sizes of the unknowns make them equal.
bool mayEqual(const SymbolicSize& left, const SymbolicSize& right);

Shape valuesOf(const SymbolicShape& shape);
/// "768", "12*D"
std::string formatSize(const SymbolicSize& size);
/// "[B, T, 768]"
std::string formatSizes(const SymbolicShape& shape);

}  // namespace matlens
