#pragma once

#include <functional>

#include "engine/io/tensor_file.h"

// Values in brackets, as people type them and as NumPy, PyTorch, TensorFlow, JAX and Paddle print
// them.
namespace matlens {

/// `[[1, 2], [3, 4]]`, `array([1, 2])`, `[0.5, 2]` and `[1 2; 3 4]` are. `[8, 128]` is a shape.
bool isNestedList(std::string_view text);

Result<TensorFile> parseNestedList(std::string_view text);

/// The values of a text, on one line.
std::string toNestedList(const TensorFile& file);
std::string toNestedList(const Shape& shape, DType type, const std::function<Value(Index)>& at);

/// The fewest digits that read back as the same value of `type`.
std::string exactText(Value value, DType type);

}  // namespace matlens
