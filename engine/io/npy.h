#pragma once

#include "engine/io/contents.h"

namespace matlens {

inline constexpr std::string_view npyMagic = "\x93NUMPY";

/// How many bytes `parseNpy` needs to see, given the first 12.
Index npyHeaderBytes(std::string_view start);

/// Checks the header of `length` bytes of .npy: versions 1 to 3, either byte order, either layout.
Result<TensorFile> parseNpy(std::string_view start, Index length);

/// NumPy has no bfloat16, so that type is stored as float32, which holds it exactly.
struct NpyImage {
  std::string header;
  Tensor data;
};
Result<NpyImage> toNpy(const Tensor& tensor);

Result<void> saveNpy(const std::filesystem::path& path, const Tensor& tensor);

}  // namespace matlens
