#pragma once

#include "engine/io/contents.h"

namespace matlens {

/// How many bytes `parseSafetensors` needs to see, given the first 8.
Index safetensorsHeaderBytes(std::string_view start);

/// Checks the header of `length` bytes of .safetensors.
Result<Contents> parseSafetensors(std::string_view start, Index length);

Result<void> saveSafetensors(const std::filesystem::path& path,
                             std::span<const NamedTensor> tensors);

}  // namespace matlens
