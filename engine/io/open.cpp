#include "engine/io/open.h"

#include <cstdlib>

#include "engine/core/text.h"
#include "engine/io/npy.h"

namespace matlens {
namespace {

/// A path as a file manager or a terminal hands it over.
std::filesystem::path toPath(std::string_view text) {
  text = trimmed(text);
  if (text.size() > 1 && text.front() == text.back() && text.find_first_of("'\"") == 0) {
    text = text.substr(1, text.size() - 2);
  }
  const char* home = std::getenv("HOME");
  if (text.starts_with("~/") && home != nullptr)
    return std::filesystem::path(home) / text.substr(2);
  return text;
}

}  // namespace

bool namesFile(std::string_view operand) {
  const std::filesystem::path path = toPath(operand);
  const std::string extension = lowerCase(path.extension().string());
  return path.has_parent_path() ||
         (extension.size() > 1 &&
          extension.find_first_not_of("abcdefghijklmnopqrstuvwxyz", 1) == std::string::npos);
}

Result<TensorFile> openTensor(std::string_view operand) { return openNpy(toPath(operand)); }

std::string withAbsolutePath(std::string_view operand) {
  return std::filesystem::absolute(toPath(operand)).string();
}

Result<void> checkTensorName(const std::string& path) {
  if (lowerCase(path).ends_with(".npy")) return {};
  return fail(ErrorCode::BadArgument,
              "The output is written as .npy, so its name must end that way.");
}

Result<void> saveTensor(const std::string& path, const Tensor& tensor) {
  MATLENS_CHECK(checkTensorName(path));
  return saveNpy(path, tensor);
}

}  // namespace matlens
