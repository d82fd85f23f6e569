#pragma once

#include "engine/io/contents.h"

// Tensors by the names that users give them: `a.npy`, `dump.npz:q`, `model.safetensors:name`,
// `a.csv`, `a.bin:f32:8,128`, or the values themselves, as in `[[1, 2], [3, 4]]`.
namespace matlens {

/// Whether an operand's text is for `openTensor`, a file or the values themselves, and not a shape.
bool namesFile(std::string_view operand);

/// Whether an operand's text is the values themselves: a nested list, or rows of cells.
bool spellsValues(std::string_view operand);

/// Cheap enough to call on every keystroke.
Result<TensorFile> openTensor(std::string_view operand);

/// Every tensor in a file. Each opens as `path:name`, or as `path` if it has no name.
Result<Contents> listTensors(const std::filesystem::path& path);

/// The same operand, so that it opens from any folder.
std::string withAbsolutePath(std::string_view operand);

/// Refuses a name that `saveTensor` has no format for, before any work is done.
Result<void> checkTensorName(const std::string& path);

/// Writes .npy, .npz, .safetensors or .csv, by extension. A failure leaves an old file whole.
Result<void> saveTensor(const std::string& path, const Tensor& tensor);

/// Writes several tensors into one .npz or .safetensors file.
Result<void> saveTensors(const std::string& path, std::span<const NamedTensor> tensors);

}  // namespace matlens
