#include "engine/report/saved_work.h"

#include <fstream>

#include "engine/core/text.h"
#include "engine/report/json.h"

namespace matlens {

bool isSavedWork(std::string_view path) {
  return lowerCase(path).ends_with(".matlens") || lowerCase(path).ends_with(".json");
}

std::string serialize(const SavedWork& work) {
  Json json = work.report ? toJson(*work.report) : Json{{"matlens", formatVersion}};
  json["problem"] = toJson(work.text);
  return dump(json);
}

Result<SavedWork> deserialize(std::string_view text) {
  try {
    const Json json = Json::parse(text);
    if (!json.contains("matlens")) return fail(ErrorCode::BadFile, "It is not a Matlens file.");
    if (json.at("matlens").get<double>() > formatVersion) {
      return fail(ErrorCode::BadFile, "A newer version of Matlens wrote it.");
    }
    SavedWork work{problemFromJson(json.at("problem")), std::nullopt};
    if (json.contains("runs")) {
      MATLENS_TRY(work.report, reportFromJson(json));
    }
    return work;
  } catch (const Json::exception& error) {
    const std::string_view reason = error.what();
    return fail(ErrorCode::BadFile, "It is damaged: {}.",
                reason.substr(reason.find("] ") + 2, 120));
  }
}

Result<SavedWork> loadWork(const std::filesystem::path& path) {
  constexpr std::uintmax_t maxBytes = 256 << 20;
  const auto refuse = [&](std::string_view reason) {
    return fail(ErrorCode::BadFile, "Cannot open {}. {}", path.string(), reason);
  };
  std::error_code error;
  const std::uintmax_t bytes = std::filesystem::file_size(path, error);
  if (error) return refuse(error.message() + ".");
  if (bytes > maxBytes) return refuse("It is larger than the limit of 256 MB.");
  std::string text(bytes, '\0');
  if (!std::ifstream(path, std::ios::binary).read(text.data(), std::ssize(text))) {
    return refuse(std::generic_category().message(errno) + ".");
  }
  auto work = deserialize(text);
  if (!work) return refuse(work.error().message);
  return work;
}

}  // namespace matlens
