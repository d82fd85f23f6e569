#pragma once

#include <span>

#include "engine/verify/verdict.h"

namespace matlens {

/// The worst level in each block of a row-major matrix of levels, so that one bad element survives
/// any reduction. Block (i, j) has rows [rowEdges[i], rowEdges[i + 1]), and likewise columns.
std::vector<ErrorLevel> poolErrors(const ErrorLevel* levels, Index rowStride,
                                   std::span<const Index> rowEdges,
                                   std::span<const Index> columnEdges);

/// Edges that cut `count` units from `first` on into at most `most` nearly equal blocks.
std::vector<Index> evenEdges(Index first, Index count, Index most, Index unit = 1);

}  // namespace matlens
