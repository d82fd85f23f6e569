#pragma once

#include "engine/io/contents.h"

namespace matlens {

/// The tensors of a file in any format that describes itself, told apart by its first bytes.
/// Recent answers are kept until their file changes, since the window asks on every keystroke.
std::shared_ptr<const Result<Contents>> readContents(const std::filesystem::path& path);

/// A file of bare little-endian elements. `layout` is "f32:8,128", in either order.
Result<TensorFile> readRaw(const std::filesystem::path& path, std::string_view layout);

/// A whole text file as UTF-8.
Result<std::string> readText(const std::filesystem::path& path, Index maxBytes);

}  // namespace matlens
