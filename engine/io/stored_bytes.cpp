#include "engine/io/stored_bytes.h"

#include <algorithm>
#include <cstring>
#include <fstream>

#include "engine/io/npz.h"

namespace matlens {
namespace {

class FileBytes : public StoredBytes {
 public:
  explicit FileBytes(const std::filesystem::path& path) : in_(path, std::ios::binary) {}

  bool read(Index offset, std::span<std::byte> into) override {
    in_.clear();
    return in_.seekg(offset).read(reinterpret_cast<char*>(into.data()), std::ssize(into)).good();
  }

 private:
  std::ifstream in_;
};

class MemoryBytes : public StoredBytes {
 public:
  explicit MemoryBytes(HeldBytes held) : held_(std::move(held)) {}

  bool read(Index offset, std::span<std::byte> into) override {
    if (offset + std::ssize(into) > std::ssize(*held_.bytes)) return false;
    std::memcpy(into.data(), held_.bytes->data() + offset, into.size());
    return true;
  }

 private:
  HeldBytes held_;
};

}  // namespace

std::shared_ptr<StoredBytes> openBytes(const TensorFile& file, Access access) {
  if (file.held.bytes) return std::make_shared<MemoryBytes>(file.held);
  if (file.member) return openMember(file, access);
  return std::make_shared<FileBytes>(file.path);
}

Result<std::string> readStart(const std::filesystem::path& path, Index count) {
  std::error_code error;
  const std::uintmax_t size = std::filesystem::file_size(path, error);
  if (error) return fail(ErrorCode::BadFile, "{}.", error.message());
  std::ifstream in(path, std::ios::binary);
  std::string bytes(std::min<std::uintmax_t>(size, count), '\0');
  if (!in.read(bytes.data(), std::ssize(bytes))) {
    return fail(ErrorCode::BadFile, "{}.", std::generic_category().message(errno));
  }
  return bytes;
}

}  // namespace matlens
