#pragma once

#include "engine/io/tensor_file.h"

// Tensor files by the names that users give them.
namespace matlens {

/// Whether an operand's text names a file rather than a shape.
bool namesFile(std::string_view operand);

Result<TensorFile> openTensor(std::string_view operand);

/// The same operand, so that it opens from any folder.
std::string withAbsolutePath(std::string_view operand);

/// Refuses a name that `saveTensor` has no format for, before any work is done.
Result<void> checkTensorName(const std::string& path);
Result<void> saveTensor(const std::string& path, const Tensor& tensor);

}  // namespace matlens
