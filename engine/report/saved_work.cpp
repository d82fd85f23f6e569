#include "engine/report/saved_work.h"

#include "engine/core/text.h"
#include "engine/io/open.h"
#include "engine/io/stored_bytes.h"
#include "engine/report/json.h"

namespace matlens {
namespace {

/// A document that was sent with its tensors finds them beside itself.
void findMovedFiles(ProblemText& text, const std::filesystem::path& folder) {
  for (std::string* operand : {&text.a, &text.b, &text.addend, &text.check}) {
    if (!namesFile(*operand) || spellsValues(*operand) || openTensor(*operand)) continue;
    const std::string beside = (folder / std::filesystem::path(*operand).filename()).string();
    if (openTensor(beside)) *operand = withAbsolutePath(beside);
  }
}

}  // namespace

bool isSavedWork(std::string_view path) {
  return lowerCase(path).ends_with(".matlens") || lowerCase(path).ends_with(".json");
}

std::string serialize(const SavedWork& work) {
  Json json = work.report ? toJson(*work.report) : Json{{"matlens", formatVersion}};
  json["problem"] = toJson(work.text);
  for (const Report& report : work.pinned) json["pinned"].push_back(toJson(report));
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
    for (const Json& entry : json.value("pinned", Json::array())) {
      MATLENS_TRY(Report report, reportFromJson(entry));
      work.pinned.push_back(std::move(report));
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
  if (!error && bytes > maxBytes) return refuse("It is larger than the limit of 256 MB.");
  auto work = readStart(path, maxBytes).and_then(deserialize);
  if (!work) return refuse(work.error().message);
  findMovedFiles(work->text, path.parent_path());
  for (Report& report : work->pinned) findMovedFiles(report.text, path.parent_path());
  return work;
}

}  // namespace matlens
