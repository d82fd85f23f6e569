#pragma once

#include "engine/io/contents.h"
#include "engine/io/stored_bytes.h"

// NumPy's zip archives of .npy files.
namespace matlens {

/// Also recognises PyTorch's checkpoints, which are zip archives too, and refuses them.
Result<Contents> readNpz(const std::filesystem::path& path);

std::shared_ptr<StoredBytes> openMember(const TensorFile& file, Access access);

Result<void> saveNpz(const std::filesystem::path& path, std::span<const NamedTensor> tensors);

/// Pickles run code when they are loaded. This says so, and how to convert the file.
Failure refusePickle(const std::filesystem::path& path);

}  // namespace matlens
