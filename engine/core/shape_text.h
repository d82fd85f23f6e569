#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/core/dtype.h"
#include "engine/core/shape_symbol.h"

namespace matlens {

struct NamedShape {
  Shape sizes;
  std::vector<std::string> names;    ///< One per axis; empty where the axis has none.
  SymbolicShape symbols;             ///< `sizes`, in which an unknown counts as 1.
  std::vector<std::string> sources;  ///< Each axis as it was typed.
  std::optional<DType> dtype;        ///< That of a label, as in `bf16[8, 128]`.
};

using Dimensions = std::map<std::string, Index, std::less<>>;

/// Reads a shape as people type or paste it: `8,128`, `8x128`, `torch.Size([8, 128])`,
/// `batch=8, 12*64`, `B,T`. Names take their sizes from `known`, and `name=size` adds to it.
Result<NamedShape> parseShape(std::string_view text, Dimensions& known);

/// The names that the shapes of one problem share.
struct NameScope {
  std::map<std::string, SymbolicSize, std::less<>> sizes;
  std::vector<std::string> used;     ///< In order, but for those in `derived`.
  std::vector<std::string> derived;  ///< Defined by other names, as in `E=H*D`.
  int unnamed = 0;                   ///< How many `?`, `None` and `-1` there were.
};

/// The same, but a name that the scope lacks is an unknown. So are `?`, `None` and `-1`, which get
/// the names `?`, `?2`, `?3` and so on.
Result<NamedShape> parseOpenShape(std::string_view text, NameScope& scope);

/// Axes, as `NamedShape::sources` has them, as the text of a shape.
std::string joinAxes(const std::vector<std::string>& sources, std::optional<DType> dtype);

}  // namespace matlens
