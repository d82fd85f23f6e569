#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "engine/core/error.h"

namespace matlens {

using Index = std::int64_t;
using Shape = std::vector<Index>;

inline constexpr Index maxRank = 64;
/// Leaves room for 16-byte elements, so no count, stride or byte size of a checked shape overflows.
inline constexpr Index maxElements = Index{1} << 58;

constexpr Index ceilDiv(Index a, Index b) { return (a + b - 1) / b; }
constexpr Index roundUp(Index a, Index multiple) { return ceilDiv(a, multiple) * multiple; }

/// Refuses a shape past the limits above. Empty axes count as 1: strides multiply the others.
Result<void> checkLimits(const Shape& shape);

// These need a shape that passed checkLimits.
Index elementCount(const Shape& shape);
Shape rowMajorStrides(const Shape& shape);
Shape unravel(Index flat, const Shape& shape);
Index ravel(const Shape& position, const Shape& shape);

/// "[2, 3, 24]"
std::string formatShape(const Shape& shape);

}  // namespace matlens
