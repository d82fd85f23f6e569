#include "engine/io/npz.h"

#include <zip.h>

#include <algorithm>
#include <deque>
#include <mutex>

#include "engine/core/text.h"
#include "engine/io/npy.h"

namespace matlens {
namespace {

using Archive = std::unique_ptr<zip_t, decltype(&zip_discard)>;
using Stream = std::unique_ptr<zip_file_t, decltype(&zip_fclose)>;

constexpr Index maxMembers = 100'000;
/// Deflate cannot shrink anything further, so a member that claims more is lying.
constexpr zip_uint64_t bestDeflateRatio = 1032;

Result<Archive> openArchive(const std::filesystem::path& path, int flags) {
  int code = 0;
  Archive archive(zip_open(path.c_str(), flags, &code), zip_discard);
  if (archive) return archive;
  zip_error_t error;
  zip_error_init_with_code(&error, code);
  const std::string reason = zip_error_strerror(&error);
  zip_error_fini(&error);
  return fail(ErrorCode::BadFile, "{}", reason);
}

Result<TensorFile> readMember(zip_t* archive, const zip_stat_t& entry, zip_uint64_t fileBytes) {
  const bool compressed = entry.comp_method != ZIP_CM_STORE;
  if (entry.comp_size > fileBytes ||
      entry.size / (compressed ? bestDeflateRatio : 1) > entry.comp_size) {
    return fail(ErrorCode::BadFile, "it claims to hold {}, which is more than fits in the file.",
                formatBytes(static_cast<double>(entry.size)));
  }
  const Stream stream(zip_fopen_index(archive, entry.index, 0), zip_fclose);
  if (!stream) return fail(ErrorCode::BadFile, "{}.", zip_strerror(archive));
  std::string start;
  for (int pass = 0; pass < 2; ++pass) {  // The first 12 bytes say how many more to read.
    const Index known = std::ssize(start);
    start.resize(std::max(known, npyHeaderBytes(start)));
    const Index added = zip_fread(stream.get(), start.data() + known, start.size() - known);
    if (added < 0) return fail(ErrorCode::BadFile, "its data is damaged.");
    start.resize(known + added);
  }
  MATLENS_TRY(TensorFile file, parseNpy(start, static_cast<Index>(entry.size)));
  file.member = entry.index;
  file.compressed = compressed;
  return file;
}

/// Reading in order lets libzip check the checksum. Only uncompressed members can go back.
class MemberBytes : public StoredBytes {
 public:
  MemberBytes(const TensorFile& file, Access access)
      : seeks_(access == Access::Scattered), end_(file.offset + file.storedBytes()) {
    if (auto archive = openArchive(file.path, ZIP_RDONLY)) {
      archive_ = std::move(*archive);
      stream_.reset(zip_fopen_index(archive_.get(), *file.member, 0));
    }
  }

  bool read(Index offset, std::span<std::byte> into) override {
    if (!stream_) return false;
    if (seeks_) return zip_fseek(stream_.get(), offset, SEEK_SET) == 0 && take(into);
    std::vector<std::byte> header(offset - position_);
    std::array<std::byte, 1> beyond{};
    return take(header) && take(into) &&
           (position_ < end_ || zip_fread(stream_.get(), beyond.data(), beyond.size()) >= 0);
  }

 private:
  bool take(std::span<std::byte> into) {
    position_ += std::ssize(into);
    return zip_fread(stream_.get(), into.data(), into.size()) == std::ssize(into);
  }

  Archive archive_{nullptr, zip_discard};
  Stream stream_{nullptr, zip_fclose};
  bool seeks_;
  Index end_;
  Index position_ = 0;
};

/// Inflates as far as has been asked for. Shared, so that a keystroke does not start again.
class InflatedBytes : public StoredBytes {
 public:
  explicit InflatedBytes(const TensorFile& file) : source_(file, Access::InOrder) {}

  bool read(Index offset, std::span<std::byte> into) override {
    const std::scoped_lock lock(mutex_);
    const Index known = std::ssize(bytes_), end = offset + std::ssize(into);
    if (end > known && end <= maxInflatedBytes && !damaged_) {
      bytes_.resize(end);
      damaged_ = !source_.read(known, std::span(bytes_).subspan(known));
    }
    if (damaged_ || end > std::ssize(bytes_)) return false;
    std::ranges::copy(std::span(bytes_).subspan(offset, into.size()), into.begin());
    return true;
  }

 private:
  static constexpr Index maxInflatedBytes = Index{1} << 28;

  std::mutex mutex_;
  MemberBytes source_;
  std::vector<std::byte> bytes_;
  bool damaged_ = false;
};

}  // namespace

Failure refusePickle(const std::filesystem::path& path) {
  const std::string name = replaceAll(replaceAll(path.string(), "\\", "\\\\"), "'", "\\'");
  const bool isTorch =
      !lowerCase(path.extension().string()).starts_with(".pk") && path.extension() != ".pickle";
  // Finds the tensors at any depth of dictionaries, lists and tuples, and names each by its path.
  const auto flatten = [](std::string_view type) {
    return fmt::format(
        "f = lambda x, p: {{p[1:] or 'x': x}} if isinstance(x, {}) else {{k: v for i, y in "
        "(x.items() if isinstance(x, dict) else enumerate(x) if isinstance(x, (list, tuple)) else "
        "()) for k, v in f(y, p + '.' + str(i)).items()}}",
        type);
  };
  return fail(
      ErrorCode::BadFile,
      "it is a pickle, which can run code and is never loaded. If you trust it, convert it in "
      "Python: {}",
      isTorch ? fmt::format("import torch, safetensors.torch as s; {1}; x = torch.load('{0}', "
                            "'cpu', weights_only=True); s.save_file({{k: v.detach().to_dense()"
                            ".contiguous().clone() for k, v in f(x, '').items()}}, "
                            "'{0}.safetensors')",
                            name, flatten("torch.Tensor"))
              : fmt::format("import numpy as n; {1}; x = n.load('{0}', allow_pickle=True); d = "
                            "f(x, ''); n.savez('{0}.npz', **d) if d and d.get('x') is not x else "
                            "n.save('{0}.npy', x)",
                            name, flatten("n.ndarray")));
}

Result<Contents> readNpz(const std::filesystem::path& path) {
  const auto archive = openArchive(path, ZIP_RDONLY);
  if (!archive) {
    return fail(ErrorCode::BadFile, "the archive is cut short or damaged ({}).",
                archive.error().message);
  }
  const Index count = zip_get_num_entries(archive->get(), 0);
  if (count > maxMembers) {
    return fail(ErrorCode::Limit, "it has {}; the limit is {}.", countOf(count, "member"),
                formatCount(maxMembers));
  }
  std::error_code ignored;
  const std::uintmax_t fileBytes = std::filesystem::file_size(path, ignored);
  Contents contents;
  for (Index index = 0; index < count; ++index) {
    zip_stat_t entry;
    if (zip_stat_index(archive->get(), index, 0, &entry) != 0) continue;
    std::string_view name = entry.name;
    if (name.ends_with("data.pkl")) return refusePickle(path);
    if (name == "xl/workbook.xml" || name == "content.xml") {
      return fail(ErrorCode::BadFile,
                  "it is a workbook. Save the sheet as CSV, or paste its cells.");
    }
    if (!name.ends_with(".npy")) continue;
    name.remove_suffix(4);
    contents.push_back({std::string(name), readMember(archive->get(), entry, fileBytes)});
  }
  return contents;
}

std::shared_ptr<StoredBytes> openMember(const TensorFile& file, Access access) {
  if (access == Access::InOrder || !file.compressed)
    return std::make_shared<MemberBytes>(file, access);
  constexpr size_t kept = 4;  // A, B, C and Out.
  static std::mutex mutex;
  static std::deque<std::pair<TensorFile, std::shared_ptr<StoredBytes>>> recent;
  const std::scoped_lock lock(mutex);
  for (const auto& [known, bytes] : recent) {
    if (known == file) return bytes;
  }
  if (recent.size() == kept) recent.pop_front();
  return recent.emplace_back(file, std::make_shared<InflatedBytes>(file)).second;
}

Result<void> saveNpz(const std::filesystem::path& path, std::span<const NamedTensor> tensors) {
  const auto refuse = [&](std::string_view reason) {
    return fail(ErrorCode::BadFile, "Cannot write {}: {}.", path.string(), reason);
  };
  // libzip writes beside the file and renames, as writeFile does.
  std::error_code ignored;
  auto archive =
      openArchive(std::filesystem::weakly_canonical(path, ignored), ZIP_CREATE | ZIP_TRUNCATE);
  if (!archive) return refuse(archive.error().message);
  zip_t* zip = archive->get();
  std::deque<NpyImage> images;  // They are read when the archive is closed.
  for (const auto& [name, tensor] : tensors) {
    MATLENS_TRY(NpyImage made, toNpy(tensor));
    NpyImage& image = images.emplace_back(std::move(made));
    const std::array<zip_buffer_fragment_t, 2> parts{
        {{reinterpret_cast<zip_uint8_t*>(image.header.data()), image.header.size()},
         {reinterpret_cast<zip_uint8_t*>(image.data.data()),
          static_cast<zip_uint64_t>(image.data.bytes())}}};
    zip_source_t* source = zip_source_buffer_fragment(zip, parts.data(), parts.size(), 0);
    const Index index = zip_file_add(zip, (name + ".npy").c_str(), source, ZIP_FL_ENC_UTF_8);
    if (index < 0) {
      zip_source_free(source);
      return refuse(zip_strerror(zip));
    }
    zip_set_file_compression(zip, index, ZIP_CM_STORE, 0);
  }
  if (zip_close(zip) != 0) return refuse(zip_strerror(zip));
  std::ignore = archive->release();  // zip_close has freed it.
  return {};
}

}  // namespace matlens
