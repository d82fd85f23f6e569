#pragma once

#include "engine/io/tensor_file.h"

namespace matlens {

/// The bytes of a file, of a member of an archive, or of a text's values.
class StoredBytes {
 public:
  virtual ~StoredBytes() = default;
  /// Fills all of `into`, or returns false.
  virtual bool read(Index offset, std::span<std::byte> into) = 0;
};

/// Compressed data can only be read from its start, so scattered reads keep what they inflate.
enum class Access { InOrder, Scattered };

std::shared_ptr<StoredBytes> openBytes(const TensorFile& file, Access access);

/// The first `count` bytes, or all if there are fewer.
Result<std::string> readStart(const std::filesystem::path& path, Index count);

/// Converts a run of the file's elements, and may overwrite `stored` on the way. Having converted
/// them all, it fails if an integer did not fit `to` exactly.
Result<void> convertStored(const TensorFile& file, std::span<std::byte> stored, DType to,
                           std::byte* target);

}  // namespace matlens
