#pragma once

#include "engine/io/tensor_file.h"

namespace matlens {

/// Converts a run of the file's elements, and may overwrite `stored` on the way. Having converted
/// them all, it fails if an integer did not fit `to` exactly.
Result<void> convertStored(const TensorFile& file, std::span<std::byte> stored, DType to,
                           std::byte* target);

}  // namespace matlens
