#pragma once

#include "engine/io/tensor_file.h"

// What the readers of the formats have in common. Their errors continue "Cannot read FILE: ".
namespace matlens {

/// One tensor of a file. A bad one does not spoil the others.
struct Member {
  std::string name;
  Result<TensorFile> tensor;
};
using Contents = std::vector<Member>;

struct NamedTensor {
  std::string name;
  Tensor tensor;
};

/// Sets the type, encoding and element size from a name such as `bf16`, `I64` or `uint8`.
Result<void> setElementType(std::string_view name, TensorFile& file);

/// "float32", "int64", "float8_e4m3"
std::string elementTypeName(const TensorFile& file);

/// Refuses a tensor whose header promises more bytes than are `present`.
Result<void> checkLength(const TensorFile& file, Index present);

/// Text from a file, made short and printable for a message.
std::string excerpt(std::string_view text, size_t length = 32);

}  // namespace matlens
