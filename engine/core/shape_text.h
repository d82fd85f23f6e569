#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "engine/core/shape.h"

namespace matlens {

struct NamedShape {
  Shape sizes;
  std::vector<std::string> names;  ///< One per axis; empty where the axis has none.
};

using Dimensions = std::map<std::string, Index, std::less<>>;

/// Reads a shape as people type or paste it: `8,128`, `8x128`, `torch.Size([8, 128])`,
/// `batch=8, 12*64`, `B,T`. Names take their sizes from `known`, and `name=size` adds to it.
Result<NamedShape> parseShape(std::string_view text, Dimensions& known);

}  // namespace matlens
