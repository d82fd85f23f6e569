#include "engine/platform/atomic_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <fstream>

namespace matlens {
namespace fs = std::filesystem;
namespace {

bool flushToDisk(const fs::path& path) {
  const int file = open(path.c_str(), O_WRONLY | O_CLOEXEC);
  if (file < 0) return false;
  const bool flushed = fsync(file) == 0;
  return close(file) == 0 && flushed;
}

}  // namespace

Result<void> writeFile(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  std::error_code error;
  const fs::path target = fs::weakly_canonical(path, error);  // Keeps a symbolic link a link.
  const fs::file_status old = fs::status(target, error);
  if (fs::exists(old) && !fs::is_regular_file(old)) {
    return fail(ErrorCode::BadFile, "Cannot write {}: it is not a regular file.", path.string());
  }
  const fs::path draft = target.string() + fmt::format(".{}.tmp", getpid());
  std::ofstream out(draft, std::ios::binary);
  if (out) write(out);
  out.close();
  if (out && flushToDisk(draft)) {
    if (fs::exists(old)) fs::permissions(draft, old.permissions(), error);
    fs::rename(draft, target, error);
    if (!error) return {};
  } else {
    error.assign(errno, std::generic_category());
  }
  const std::string reason = error.message();
  fs::remove(draft, error);
  return fail(ErrorCode::BadFile, "Cannot write {}: {}.", path.string(), reason);
}

Result<void> writeFile(const fs::path& path, std::string_view contents) {
  return writeFile(path, [&](std::ostream& out) { out << contents; });
}

}  // namespace matlens
