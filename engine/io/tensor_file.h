#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <unordered_map>

#include "engine/core/progress.h"
#include "engine/core/tensor.h"

namespace matlens {

class StoredBytes;

/// How the stored bytes spell an element.
enum class Encoding {
  Floating,  ///< As `TensorFile::dtype` says.
  Signed,
  Unsigned,
  E4M3,  ///< The two 8-bit floats. Both fit bfloat16 exactly.
  E5M2,
  Text  ///< Doubles read from digits. `TensorFile::dtype` is only what the text suggests.
};

/// Bytes in memory that are cheap to copy and compare by content.
struct HeldBytes {
  std::shared_ptr<const std::string> bytes;

  bool operator==(const HeldBytes& other) const {
    return bytes == other.bytes || (bytes && other.bytes && *bytes == *other.bytes);
  }
};

/// Where a tensor lies and how it is encoded. Making one reads only the header of a binary file.
struct TensorFile {
  std::filesystem::path path;  ///< Empty for values that were typed or pasted.
  std::filesystem::file_time_type modified;
  std::string name;             ///< Within a .npz or .safetensors file.
  std::optional<Index> member;  ///< The entry of a zip archive, within which `offset` counts.
  bool compressed = false;
  HeldBytes held;  ///< The values of a text, which is read whole.
  Index offset = 0;
  Shape shape;
  std::optional<DType> dtype;  ///< Nothing for integers and booleans.
  Encoding encoding = Encoding::Floating;
  Index elementBytes = 0;
  bool bigEndian = false;
  bool columnMajor = false;
  PrintedRounding printed;

  /// For messages and titles: "a.npy", "dump.npz:q" or "the typed values".
  std::string label() const;
  Index storedBytes() const { return elementCount(shape) * elementBytes; }
  bool operator==(const TensorFile&) const = default;
};

/// Reads the whole tensor, row-major, as `type`. Integers must fit it exactly.
Result<Tensor> loadTensor(const TensorFile& file, DType type, Progress& progress);

/// Reads single elements, so that a file of any size is drawn without being loaded.
class ElementReader {
 public:
  explicit ElementReader(TensorFile file);

  /// By row-major index. NaN if the file has since become unreadable.
  Value at(Index index);

 private:
  TensorFile file_;
  std::shared_ptr<StoredBytes> bytes_;
  std::unordered_map<Index, std::vector<Value>> pages_;
};

}  // namespace matlens
