#include "engine/platform/atomic_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <cerrno>
#include <fstream>

namespace matlens {
namespace fs = std::filesystem;
namespace {

std::array<std::atomic<const char*>, 16> drafts;

/// The file beside the target. It is removed however the writing ends.
class Draft {
 public:
  explicit Draft(const fs::path& target)
      : path(target.string() + fmt::format(".{}.tmp", getpid())) {
    for (auto& slot : drafts) {
      const char* vacant = nullptr;
      if (slot_ == nullptr && slot.compare_exchange_strong(vacant, path.c_str())) slot_ = &slot;
    }
  }
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft() {
    unlink(path.c_str());
    // If removeDrafts has taken the name, it may still be reading it, and the process is ending.
    while (slot_ != nullptr && slot_->exchange(nullptr) != path.c_str()) pause();
  }

  const fs::path path;

 private:
  std::atomic<const char*>* slot_ = nullptr;
};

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
  const Draft draft(target);
  std::ofstream out(draft.path, std::ios::binary);
  if (out) write(out);
  out.close();
  if (out && flushToDisk(draft.path)) {
    if (fs::exists(old)) fs::permissions(draft.path, old.permissions(), error);
    fs::rename(draft.path, target, error);
    if (!error) return {};
  } else {
    error.assign(errno, std::generic_category());
  }
  return fail(ErrorCode::BadFile, "Cannot write {}: {}.", path.string(), error.message());
}

Result<void> writeFile(const fs::path& path, std::string_view contents) {
  return writeFile(path, [&](std::ostream& out) { out << contents; });
}

void removeDrafts() {
  for (auto& slot : drafts) {
    if (const char* path = slot.exchange(nullptr)) unlink(path);
  }
}

}  // namespace matlens
