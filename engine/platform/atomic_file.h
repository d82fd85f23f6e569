#pragma once

#include <filesystem>
#include <functional>
#include <iosfwd>
#include <string_view>

#include "engine/core/error.h"

namespace matlens {

/// Writes beside the file and then renames, so a full disk or a crash leaves the old file whole.
Result<void> writeFile(const std::filesystem::path& path,
                       const std::function<void(std::ostream&)>& write);
Result<void> writeFile(const std::filesystem::path& path, std::string_view contents);

/// Removes what `writeFile` has begun on any thread. For a process that is about to end; safe in a
/// signal handler.
void removeDrafts();

}  // namespace matlens
