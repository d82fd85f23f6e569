#pragma once

#include "engine/run/report.h"

namespace matlens {

/// The "matlens" field of a saved file. A file with a higher number is refused.
inline constexpr int formatVersion = 1;

/// What a .matlens file holds. With a report, it is the JSON that `run --json` prints.
struct SavedWork {
  ProblemText text;
  std::optional<Report> report;
  std::vector<Report> pinned;  ///< Earlier runs, kept to compare with.
};

/// Whether a file's name is that of saved work: .matlens or .json.
bool isSavedWork(std::string_view path);

std::string serialize(const SavedWork& work);
Result<SavedWork> deserialize(std::string_view text);
Result<SavedWork> loadWork(const std::filesystem::path& path);

}  // namespace matlens
