#include "engine/io/tensor_file.h"

#include <algorithm>
#include <cstring>
#include <limits>

#include "engine/core/scalar.h"

namespace matlens {
namespace {

/// One element's bytes, little-endian.
std::array<char, 16> nativeBytes(const TensorFile& file, const char* stored) {
  std::array<char, 16> bytes{};
  std::memcpy(bytes.data(), stored, file.elementBytes);
  const Index part = file.elementBytes / (file.dtype ? traits(*file.dtype).parts : 1);
  for (Index at = 0; file.bigEndian && at < file.elementBytes; at += part) {
    std::reverse(bytes.begin() + at, bytes.begin() + at + part);
  }
  return bytes;
}

/// Long double holds every 64-bit integer.
long double decodeInteger(const TensorFile& file, const char* stored) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, nativeBytes(file, stored).data(), sizeof bits);
  const Index unused = 64 - 8 * file.elementBytes;
  return file.isSigned ? static_cast<long double>(static_cast<Index>(bits << unused) >> unused)
                       : static_cast<long double>(bits);
}

Value decode(const TensorFile& file, const char* stored) {
  if (!file.dtype) return static_cast<double>(decodeInteger(file, stored));
  return visitDType(*file.dtype, [&]<class T>() {
    T element;
    std::memcpy(static_cast<void*>(&element), nativeBytes(file, stored).data(), sizeof element);
    return toValue(element);
  });
}

/// The row-major index of the same element after all axes are reversed.
template <class Iterator>
Index reverseAxes(Index index, Iterator innermost, Iterator end) {
  Index reversed = 0;
  for (; innermost != end; ++innermost) {
    reversed = reversed * *innermost + index % *innermost;
    index /= *innermost;
  }
  return reversed;
}

Result<void> convert(const TensorFile& file, const char* stored, Index first, Index count,
                     const Tensor& tensor) {
  std::vector<Value> values(count);
  for (Value& value : values) {
    value = decode(file, stored);
    if (!file.dtype && roundTo(tensor.dtype(), value).real() != decodeInteger(file, stored)) {
      return fail(ErrorCode::BadFile, "{} holds the integer {:.0f}, which {} cannot hold exactly.",
                  file.path.string(), decodeInteger(file, stored), traits(tensor.dtype()).longName);
    }
    stored += file.elementBytes;
  }
  if (!file.columnMajor) tensor.write(first, values);
  for (Index i = 0; file.columnMajor && i < count; ++i) {
    tensor.set(reverseAxes(first + i, file.shape.begin(), file.shape.end()), values[i]);
  }
  return {};
}

}  // namespace

Result<Tensor> loadTensor(const TensorFile& file, DType type, Progress& progress) {
  MATLENS_TRY(Tensor tensor, Tensor::allocate(type, file.shape));
  const bool asStored = file.dtype == type && !file.bigEndian && !file.columnMajor;
  constexpr Index chunk = 1 << 16;
  std::vector<char> buffer(asStored ? 0 : chunk * file.elementBytes);
  std::ifstream in(file.path, std::ios::binary);
  in.seekg(file.offset);
  for (Index first = 0; first < tensor.size(); first += chunk) {
    MATLENS_CHECK(progress.check());
    progress.setFraction(static_cast<double>(first) / static_cast<double>(tensor.size()));
    const Index count = std::min(chunk, tensor.size() - first);
    char* stored = asStored ? reinterpret_cast<char*>(tensor.data()) + first * file.elementBytes
                            : buffer.data();
    if (!in.read(stored, count * file.elementBytes)) break;
    if (!asStored) MATLENS_CHECK(convert(file, stored, first, count, tensor));
  }
  std::error_code ignored;
  if (!in || std::filesystem::last_write_time(file.path, ignored) != file.modified) {
    return fail(ErrorCode::BadFile, "{} changed while it was being read. Run again.",
                file.path.string());
  }
  return tensor;
}

ElementReader::ElementReader(TensorFile file)
    : file_(std::move(file)), in_(file_.path, std::ios::binary) {}

Value ElementReader::at(Index index) {
  constexpr Index pageElements = 256;
  constexpr size_t maxPages = 4096;
  if (file_.columnMajor) index = reverseAxes(index, file_.shape.rbegin(), file_.shape.rend());
  if (pages_.size() > maxPages) pages_.clear();
  const auto [entry, isNew] = pages_.try_emplace(index / pageElements);
  std::string& page = entry->second;
  if (isNew) {
    page.resize(pageElements * file_.elementBytes);
    in_.clear();
    in_.seekg(file_.offset + entry->first * std::ssize(page));
    page.resize(in_.read(page.data(), std::ssize(page)).gcount());
  }
  const Index at = index % pageElements * file_.elementBytes;
  if (at + file_.elementBytes > std::ssize(page)) return std::numeric_limits<double>::quiet_NaN();
  return decode(file_, page.data() + at);
}

}  // namespace matlens
