#include "engine/core/shape.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <numeric>

namespace matlens {

Result<void> checkLimits(const Shape& shape) {
  if (std::ssize(shape) > maxRank) {
    return fail(ErrorCode::Limit, "The shape has {} axes; the limit is {}.", shape.size(), maxRank);
  }
  Index room = maxElements;
  for (const Index size : shape) room /= std::max<Index>(size, 1);
  if (room == 0) {
    return fail(ErrorCode::Limit, "The sizes of {} multiply to more than the limit of 2^58.",
                formatShape(shape));
  }
  return {};
}

Index elementCount(const Shape& shape) {
  return std::accumulate(shape.begin(), shape.end(), Index{1}, std::multiplies<>());
}

Shape rowMajorStrides(const Shape& shape) {
  Shape strides(shape.size(), 1);
  for (Index axis = std::ssize(shape) - 1; axis > 0; --axis) {
    strides[axis - 1] = strides[axis] * std::max<Index>(shape[axis], 1);
  }
  return strides;
}

Shape unravel(Index flat, const Shape& shape) {
  Shape position(shape.size());
  for (Index axis = std::ssize(shape) - 1; axis >= 0; --axis) {
    const Index size = std::max<Index>(shape[axis], 1);
    position[axis] = flat % size;
    flat /= size;
  }
  return position;
}

Index ravel(const Shape& position, const Shape& shape) {
  Index flat = 0;
  for (Index axis = 0; axis < std::ssize(shape); ++axis) flat = flat * shape[axis] + position[axis];
  return flat;
}

std::string formatShape(const Shape& shape) { return fmt::format("[{}]", fmt::join(shape, ", ")); }

}  // namespace matlens
