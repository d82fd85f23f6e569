#pragma once

#include <string>
#include <thread>
#include <vector>

#include "engine/core/progress.h"

namespace matlens {

/// Rows of cells as text, in left-aligned columns.
std::string formatColumns(const std::vector<std::vector<std::string>>& rows);

/// Shows progress on standard error for as long as the result lives, if that is a terminal.
std::jthread showProgress(const Progress& progress);

}  // namespace matlens
