#include "engine/platform/kernel_files.h"

#include <charconv>
#include <fstream>

namespace matlens {

std::optional<std::string> readEntry(const std::filesystem::path& file, std::string_view key) {
  std::ifstream in(file);
  for (std::string line; std::getline(in, line);) {
    if (line.starts_with(key)) return line.erase(0, line.find_first_not_of(" \t:", key.size()));
  }
  return std::nullopt;
}

std::optional<double> readNumber(const std::filesystem::path& file, std::string_view key) {
  const std::string entry = readEntry(file, key).value_or("");
  double number = 0;
  if (std::from_chars(entry.data(), entry.data() + entry.size(), number).ec != std::errc()) {
    return std::nullopt;
  }
  return number;
}

std::vector<std::filesystem::path> controlGroups(const std::filesystem::path& root,
                                                 const std::string& controller) {
  std::vector<std::filesystem::path> folders;
  std::ifstream in(root / "proc/self/cgroup");
  // Each line is "id:controllers:path"; version 2 names no controllers.
  for (std::string id, names, path;
       std::getline(in, id, ':') && std::getline(in, names, ':') && std::getline(in, path);) {
    if (!names.empty() && ("," + names + ",").find("," + controller + ",") == std::string::npos) {
      continue;
    }
    folders.push_back(root / "sys/fs/cgroup" / (names.empty() ? "" : controller));
    for (const auto& part : std::filesystem::path(path).relative_path()) {
      folders.push_back(folders.back() / part);
    }
  }
  return folders;
}

}  // namespace matlens
