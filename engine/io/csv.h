#pragma once

#include "engine/io/tensor_file.h"

namespace matlens {

/// A matrix from cells as spreadsheets, pandas and np.savetxt save or copy them. Titles, headers,
/// row labels and empty rows are left out. Where a cell could mean two things, it is refused.
Result<TensorFile> parseCsv(std::string_view text);

/// One line for each row of each item. A comment gives the shape, unless the cells alone do.
Result<void> saveCsv(const std::filesystem::path& path, const Tensor& tensor);

}  // namespace matlens
