#include "engine/io/read_file.h"

#include <iconv.h>

#include <deque>
#include <map>
#include <mutex>
#include <nlohmann/json.hpp>
#include <set>

#include "engine/core/shape_text.h"
#include "engine/core/text.h"
#include "engine/io/csv.h"
#include "engine/io/nested_list.h"
#include "engine/io/npy.h"
#include "engine/io/npz.h"
#include "engine/io/safetensors.h"

namespace matlens {
namespace fs = std::filesystem;
namespace {

constexpr Index maxTextBytes = 256'000'000;

struct Version {
  fs::path path;
  fs::file_time_type modified;
  Index bytes = 0;

  bool operator==(const Version&) const = default;
};

Result<Version> versionOf(const fs::path& path) {
  std::error_code error;
  const auto bytes = static_cast<Index>(fs::file_size(path, error));
  if (error) return fail(ErrorCode::BadFile, "{}.", error.message());
  return Version{path, fs::last_write_time(path, error), bytes};
}

bool isUtf16(std::string_view start) {
  return start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff");
}

/// Excel's "Unicode text" and PowerShell's redirections are UTF-16.
Result<std::string> fromUtf16(std::string text) {
  std::string utf8(text.size() * 2, '\0');
  char *in = text.data(), *out = utf8.data();
  size_t unread = text.size(), room = utf8.size();
  iconv_t converter = iconv_open("UTF-8", "UTF-16");
  if (reinterpret_cast<std::intptr_t>(converter) == -1)
    return fail(ErrorCode::Limit, "the system could not load its converter for UTF-16.");
  iconv(converter, &in, &unread, &out, &room);
  iconv_close(converter);
  if (unread > 0) return fail(ErrorCode::BadFile, "its UTF-16 text is damaged.");
  utf8.resize(utf8.size() - room);
  return utf8;
}

Result<Contents> alone(Result<TensorFile> tensor) {
  MATLENS_CHECK(tensor);
  return Contents{{"", std::move(tensor)}};
}

Result<Contents> parseFile(const fs::path& path, Index bytes) {
  MATLENS_TRY(std::string start, readStart(path, 256));
  const std::string extension = lowerCase(path.extension().string());
  if (start.empty()) return fail(ErrorCode::BadFile, "it is empty.");
  if (start.starts_with("version https://git-lfs")) {
    return fail(ErrorCode::BadFile, "it is a Git LFS pointer. Fetch the data with git lfs pull.");
  }
  if (start.starts_with("PK\3\4") || start.starts_with("PK\5\6")) return readNpz(path);
  if (start.starts_with(npyMagic) || extension == ".npy" || extension == ".npz") {
    MATLENS_TRY(start, readStart(path, npyHeaderBytes(start)));
    return alone(parseNpy(start, bytes));
  }
  if (extension == ".safetensors" || start.find(std::string_view("\0\0\0\0{", 5)) == 4) {
    MATLENS_TRY(start, readStart(path, safetensorsHeaderBytes(start)));
    return parseSafetensors(start, bytes);
  }
  if (start.size() > 1 && start[0] == '\x80' && start[1] >= 2 && start[1] <= 5)
    return refusePickle(path);
  if (extension == ".bin" || extension == ".raw" ||
      (start.find('\0') != std::string::npos && !isUtf16(start))) {
    return fail(ErrorCode::BadFile,
                "it is not .npy, .npz, .safetensors or text. If it holds bare elements, add their "
                "type and shape, as in {}:f32:8,128.",
                path.filename().string());
  }
  MATLENS_TRY(const std::string text, readText(path, maxTextBytes));
  // In a file, even a flat list is values.
  const bool isList = isNestedList(std::string_view(text).substr(0, 4096)) ||
                      (trimmed(text).starts_with('[') && trimmed(text).ends_with(']'));
  return alone(isList ? parseNestedList(trimmed(text)) : parseCsv(text));
}

Result<Contents> describe(const Version& version) {
  MATLENS_TRY(Contents contents, parseFile(version.path, version.bytes));
  for (auto& [name, tensor] : contents) {
    if (!tensor) continue;
    tensor->path = version.path;
    tensor->modified = version.modified;
    tensor->name = name;
  }
  return contents;
}

/// A checkpoint in several files has an index, which names the file of each tensor.
Result<Contents> readShards(const fs::path& index) {
  MATLENS_TRY(const std::string text, readText(index, maxTextBytes));
  const auto json = nlohmann::json::parse(text, nullptr, false);
  const auto files = json.find("weight_map");
  if (files == json.end() || !files->is_object())
    return fail(ErrorCode::BadFile, "it has no \"weight_map\" that names the file of each tensor.");
  std::map<std::string, std::set<std::string>> namesIn;
  for (const auto& [name, file] : files->items())
    namesIn[file.is_string() ? file.get<std::string>() : ""].insert(name);
  Contents contents;
  for (auto& [file, names] : namesIn) {
    const Result<Contents> shard = versionOf(index.parent_path() / file).and_then(describe);
    for (const Member& member : shard.value_or(Contents())) {
      if (names.erase(member.name) > 0) contents.push_back(member);
    }
    for (const std::string& name : names) {
      contents.push_back({name, fail(ErrorCode::BadFile, "its shard {}: {}", excerpt(file, 80),
                                     shard ? "it lacks that tensor." : shard.error().message)});
    }
  }
  return contents;
}

}  // namespace

std::shared_ptr<const Result<Contents>> readContents(const fs::path& path) try {
  // Not kept, because a shard can change while its index does not.
  if (path.string().ends_with(".index.json"))
    return std::make_shared<Result<Contents>>(readShards(path));
  const auto version = versionOf(path);
  if (!version) return std::make_shared<Result<Contents>>(Failure(version.error()));

  constexpr size_t kept = 4;  // A, B, C and Out.
  static std::mutex mutex;
  static std::deque<std::pair<Version, std::shared_ptr<const Result<Contents>>>> recent;
  const std::scoped_lock lock(mutex);
  for (const auto& [known, contents] : recent) {
    if (known == *version) return contents;
  }
  // File times are coarse: one that is this fresh could be written again and not change.
  const bool settled = std::chrono::abs(fs::file_time_type::clock::now() - version->modified) >
                       std::chrono::milliseconds(50);
  auto contents = std::make_shared<const Result<Contents>>(describe(*version));
  // Memory that is short now may be free later.
  if (settled && (*contents || contents->error().code != ErrorCode::Limit)) {
    std::erase_if(recent, [&](const auto& entry) { return entry.first.path == path; });
    if (recent.size() == kept) recent.pop_front();
    recent.emplace_back(*version, contents);
  }
  return contents;
} catch (const std::bad_alloc&) {
  return std::make_shared<Result<Contents>>(
      fail(ErrorCode::Limit, "the system has too little memory for it."));
}

Result<TensorFile> readRaw(const fs::path& path, std::string_view layout) {
  MATLENS_TRY(const Version version, versionOf(path));
  TensorFile file{.path = path, .modified = version.modified};
  const size_t colon = layout.find(':');
  std::string_view type = layout.substr(0, colon), sizes = layout.substr(colon + 1);
  if (setElementType(sizes, file)) std::swap(type, sizes);
  MATLENS_CHECK(setElementType(type, file));
  Dimensions none;
  MATLENS_TRY(const NamedShape shape, parseShape(sizes, none));
  file.shape = shape.sizes;
  if (file.storedBytes() != version.bytes) {
    return fail(ErrorCode::BadFile, "{} {} needs {}, but it holds {}.", elementTypeName(file),
                formatShape(file.shape), countOf(file.storedBytes(), "byte"),
                formatCount(version.bytes));
  }
  return file;
}

Result<std::string> readText(const fs::path& path, Index maxBytes) {
  MATLENS_TRY(const Version version, versionOf(path));
  if (version.bytes > maxBytes) {
    return fail(ErrorCode::Limit, "it has {}, and the limit for text is {}.",
                formatBytes(static_cast<double>(version.bytes)),
                formatBytes(static_cast<double>(maxBytes)));
  }
  MATLENS_TRY(std::string text, readStart(path, maxBytes));
  if (isUtf16(text)) return fromUtf16(std::move(text));
  if (text.starts_with("\ufeff")) text.erase(0, 3);
  return text;
}

}  // namespace matlens
