#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// Linux describes the machine and its limits in small text files under /proc and /sys.
namespace matlens {

/// The rest of the first line that starts with `key`.
std::optional<std::string> readEntry(const std::filesystem::path& file, std::string_view key = "");
/// The number that begins that entry. A word such as "max" gives nothing.
std::optional<double> readNumber(const std::filesystem::path& file, std::string_view key = "");

/// The folders of this process's control group and of its ancestors, in versions 1 and 2.
std::vector<std::filesystem::path> controlGroups(const std::filesystem::path& root,
                                                 const std::string& controller);

}  // namespace matlens
