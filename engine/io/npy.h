#pragma once

#include "engine/io/tensor_file.h"

namespace matlens {

/// Reads and checks the header of a .npy file: versions 1 to 3, either byte order, either layout.
Result<TensorFile> openNpy(const std::filesystem::path& path);

/// NumPy has no bfloat16, so that type is written as float32, which holds it exactly.
Result<void> saveNpy(const std::filesystem::path& path, const Tensor& tensor);

}  // namespace matlens
