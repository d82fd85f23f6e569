#pragma once

#include <filesystem>
#include <fstream>
#include <optional>
#include <unordered_map>

#include "engine/core/progress.h"
#include "engine/core/tensor.h"

namespace matlens {

/// Where a tensor lies in a file and how it is encoded. Making one reads only the header.
struct TensorFile {
  std::filesystem::path path;
  std::filesystem::file_time_type modified;
  Index offset = 0;
  Shape shape;
  std::optional<DType> dtype;  ///< Nothing for integers and booleans.
  Index elementBytes = 0;
  bool isSigned = true;
  bool bigEndian = false;
  bool columnMajor = false;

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
  std::ifstream in_;
  std::unordered_map<Index, std::string> pages_;
};

}  // namespace matlens
