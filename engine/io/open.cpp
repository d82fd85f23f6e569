#include "engine/io/open.h"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>

#include "engine/core/text.h"
#include "engine/io/csv.h"
#include "engine/io/nested_list.h"
#include "engine/io/npy.h"
#include "engine/io/npz.h"
#include "engine/io/read_file.h"
#include "engine/io/safetensors.h"

namespace matlens {
namespace fs = std::filesystem;
namespace {

constexpr size_t npos = std::string_view::npos;

std::string_view unquoted(std::string_view text) {
  text = trimmed(text);
  const bool quoted =
      text.size() > 1 && text.front() == text.back() && text.find_first_of("'\"") == 0;
  return quoted ? text.substr(1, text.size() - 2) : text;
}

/// A path as a file manager or a terminal hands it over.
fs::path toPath(std::string_view text) {
  text = unquoted(text);
  const char* home = std::getenv("HOME");
  if (text.starts_with("~/") && home != nullptr) return fs::path(home) / text.substr(2);
  return text;
}

bool looksLikePath(const fs::path& path) {
  const std::string extension = lowerCase(path.extension().string());
  return path.has_parent_path() ||
         (extension.find_first_of("abcdefghijklmnopqrstuvwxyz") == 1 &&
          extension.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789", 1) == npos);
}

struct Location {
  fs::path path;
  std::string_view inside;  ///< A tensor's name, or a raw file's type and shape.
};

/// Paths and names may both hold colons, so the first part that is a file decides.
Location locate(std::string_view operand) {
  operand = unquoted(operand);
  std::error_code ignored;
  std::optional<Location> likeliest;
  if (fs::is_regular_file(toPath(operand), ignored)) return {toPath(operand), ""};
  constexpr size_t longestPath = 4096;
  for (size_t colon = operand.find(':'); colon < longestPath;
       colon = operand.find(':', colon + 1)) {
    Location location{toPath(operand.substr(0, colon)), trimmed(operand.substr(colon + 1))};
    if (fs::is_regular_file(location.path, ignored)) return location;
    if (!likeliest && looksLikePath(location.path)) likeliest = location;
  }
  return likeliest.value_or(Location{toPath(operand), ""});
}

/// The first few names that contain `part`.
std::string someNames(const Contents& contents, std::string_view part) {
  constexpr Index shown = 12;
  std::vector<std::string> names;
  Index count = 0;
  for (const Member& member : contents) {
    if (lowerCase(member.name).find(lowerCase(part)) == npos || ++count > shown) continue;
    names.push_back(excerpt(member.name, 80) +
                    (member.tensor ? " " + formatShape(member.tensor->shape) : ""));
  }
  if (count == 0) return someNames(contents, "");
  return fmt::format("{}{}", fmt::join(names, ", "),
                     count > shown ? fmt::format(" and {} more", formatCount(count - shown)) : "");
}

Result<TensorFile> openAt(const Location& location) {
  const auto read = readContents(location.path);
  if (*read) {
    const auto found = std::ranges::find(**read, location.inside, &Member::name);
    if (found != (*read)->end()) return found->tensor;
  }
  if (!*read && location.inside.find(':') != npos) return readRaw(location.path, location.inside);
  MATLENS_CHECK(*read);
  const Contents& contents = **read;
  if (contents.empty()) return fail(ErrorCode::BadFile, "it holds no tensors.");
  if (location.inside.empty() && contents.size() == 1) return contents[0].tensor;
  if (contents[0].name.empty()) {
    return fail(ErrorCode::BadFile, "it holds one tensor, which has no name. Leave out ':{}'.",
                excerpt(location.inside));
  }
  if (location.inside.empty()) {
    return fail(ErrorCode::BadFile, "it holds {}. Name one, as in {}:{}. There are: {}.",
                countOf(std::ssize(contents), "tensor"), location.path.filename().string(),
                excerpt(contents[0].name, 80), someNames(contents, ""));
  }
  return fail(ErrorCode::BadFile, "it has no tensor named '{}'. There are: {}.",
              excerpt(location.inside, 80), someNames(contents, location.inside));
}

Failure unreadable(const fs::path& path, const Error& error) {
  return fail(error.code == ErrorCode::Limit ? ErrorCode::Limit : ErrorCode::BadFile,
              "Cannot read {}: {}", path.string(), error.message);
}

bool hasExtension(const std::string& path, std::string_view extension) {
  return lowerCase(path).ends_with(extension);
}

}  // namespace

bool spellsValues(std::string_view operand) {
  operand = trimmed(operand);
  // A shape that runs over a line has brackets, or a comma at the break.
  const size_t lineEnd = operand.find_first_of("\r\n");
  return isNestedList(operand) ||
         (lineEnd != npos && operand[lineEnd - 1] != ',' && operand.find_first_of("[(") > lineEnd);
}

bool namesFile(std::string_view operand) {
  const std::string_view text = unquoted(operand);
  return spellsValues(operand) || looksLikePath(toPath(text)) ||
         looksLikePath(toPath(text.substr(0, text.find(':'))));
}

Result<TensorFile> openTensor(std::string_view operand) {
  if (isNestedList(operand)) return parseNestedList(trimmed(operand));
  if (spellsValues(operand)) {
    auto table = parseCsv(operand);
    if (!table)
      return fail(ErrorCode::BadArgument, "Cannot read the cells: {}", table.error().message);
    return table;
  }
  const Location location = locate(operand);
  auto file = openAt(location);
  if (!file) return unreadable(location.path, file.error());
  return file;
}

Result<Contents> listTensors(const fs::path& path) {
  const auto contents = readContents(path);
  if (!*contents) return unreadable(path, contents->error());
  return *contents;
}

std::string withAbsolutePath(std::string_view operand) {
  if (spellsValues(operand)) return std::string(operand);
  const Location location = locate(operand);
  std::error_code ignored;
  return fmt::format("{}{}{}", fs::absolute(location.path, ignored).string(),
                     location.inside.empty() ? "" : ":", location.inside);
}

Result<void> checkTensorName(const std::string& path) {
  for (const std::string_view extension : {".npy", ".npz", ".safetensors", ".csv"}) {
    if (hasExtension(path, extension)) return {};
  }
  return fail(ErrorCode::BadArgument,
              "The name of the output must end in .npy, .npz, .safetensors or .csv.");
}

Result<void> saveTensor(const std::string& path, const Tensor& tensor) {
  MATLENS_CHECK(checkTensorName(path));
  if (hasExtension(path, ".npy")) return saveNpy(path, tensor);
  if (hasExtension(path, ".csv")) return saveCsv(path, tensor);
  return saveTensors(path, std::array{NamedTensor{"out", tensor}});
}

Result<void> saveTensors(const std::string& path, std::span<const NamedTensor> tensors) {
  if (hasExtension(path, ".npz")) return saveNpz(path, tensors);
  if (hasExtension(path, ".safetensors")) return saveSafetensors(path, tensors);
  return fail(ErrorCode::BadArgument,
              "Several tensors need a name that ends in .npz or .safetensors.");
}

}  // namespace matlens
