#include "engine/io/safetensors.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <ostream>

#include "engine/core/text.h"
#include "engine/platform/atomic_file.h"

namespace matlens {
namespace {

using Json = nlohmann::json;

constexpr Index prefixBytes = 8;
/// The format's own limit.
constexpr std::uint64_t maxHeaderBytes = 100'000'000;

std::uint64_t claimedBytes(std::string_view start) {
  std::uint64_t length = 0;
  start.copy(reinterpret_cast<char*>(&length), sizeof length);
  return length;
}

std::optional<Shape> sizesAt(const Json& entry, const char* key) {
  const auto list = entry.find(key);
  if (list == entry.end() || !list->is_array()) return {};
  Shape sizes;
  for (const Json& size : *list) {
    if (!size.is_number_unsigned() || size.get<std::uint64_t>() > maxElements) return {};
    sizes.push_back(size.get<Index>());
  }
  return sizes;
}

Result<TensorFile> readEntry(const Json& entry, Index dataStart, Index length) {
  const auto type = entry.find("dtype");
  const auto shape = sizesAt(entry, "shape");
  const auto range = sizesAt(entry, "data_offsets");
  if (type == entry.end() || !type->is_string() || !shape || !range || range->size() != 2) {
    return fail(ErrorCode::BadFile, "its entry in the header is damaged.");
  }
  TensorFile file;
  MATLENS_CHECK(setElementType(type->get<std::string>(), file));
  MATLENS_CHECK(checkLimits(*shape));
  file.shape = *shape;
  file.offset = dataStart + range->front();
  if (range->back() - range->front() != file.storedBytes()) {
    return fail(ErrorCode::BadFile, "the shape {} needs {}, but the header gives it {}.",
                formatShape(file.shape), countOf(file.storedBytes(), "byte"),
                formatCount(range->back() - range->front()));
  }
  MATLENS_CHECK(checkLength(file, length - file.offset));
  return file;
}

}  // namespace

Index safetensorsHeaderBytes(std::string_view start) {
  const std::uint64_t claimed = claimedBytes(start);
  return prefixBytes + (claimed > maxHeaderBytes ? 0 : static_cast<Index>(claimed));
}

Result<Contents> parseSafetensors(std::string_view start, Index length) {
  if (claimedBytes(start) > maxHeaderBytes) {
    return fail(ErrorCode::BadFile,
                "its header claims to be {} long, so it is not a .safetensors file.",
                formatBytes(static_cast<double>(claimedBytes(start))));
  }
  const Index dataStart = safetensorsHeaderBytes(start);
  if (std::ssize(start) < dataStart) return fail(ErrorCode::BadFile, "it ends inside its header.");
  const Json header =
      Json::parse(start.substr(prefixBytes, dataStart - prefixBytes), nullptr, false);
  if (!header.is_object()) return fail(ErrorCode::BadFile, "its header is damaged.");
  Contents contents;
  for (const auto& [name, entry] : header.items()) {
    if (name != "__metadata__") contents.push_back({name, readEntry(entry, dataStart, length)});
  }
  return contents;
}

Result<void> saveSafetensors(const std::filesystem::path& path,
                             std::span<const NamedTensor> tensors) {
  Json entries = Json::object();
  Index end = 0;
  for (const auto& [name, tensor] : tensors) {
    const std::string_view code = traits(tensor.dtype()).safetensorsCode;
    if (code.empty()) {
      return fail(ErrorCode::BadArgument, ".safetensors has no {}. Write .npy or .npz.",
                  traits(tensor.dtype()).longName);
    }
    entries[name] = {
        {"dtype", code}, {"shape", tensor.shape()}, {"data_offsets", {end, end + tensor.bytes()}}};
    end += tensor.bytes();
  }
  std::string header = entries.dump(-1, ' ', false, Json::error_handler_t::replace);
  header.resize(roundUp(std::ssize(header), prefixBytes), ' ');
  const std::uint64_t length = header.size();
  return writeFile(path, [&](std::ostream& out) {
    out.write(reinterpret_cast<const char*>(&length), sizeof length) << header;
    for (const auto& [name, tensor] : tensors) {
      out.write(reinterpret_cast<const char*>(tensor.data()), tensor.bytes());
    }
  });
}

}  // namespace matlens
