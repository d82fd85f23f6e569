#include "engine/io/tensor_file.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>

#include "engine/io/stored_bytes.h"

namespace matlens {
namespace {

/// The row-major index of the same element after all axes are reversed.
Index reverseAxes(Index index, const Shape& shape) {
  Index reversed = 0;
  for (auto size = shape.rbegin(); size != shape.rend(); ++size) {
    reversed = reversed * *size + index % *size;
    index /= *size;
  }
  return reversed;
}

/// The first axis is contiguous in `from` and the last in `to`, so tiles of those two stay in
/// cache.
template <size_t Bytes>
Result<void> toRowMajor(const Tensor& from, const Tensor& to, Progress& progress) {
  using Element = std::array<std::byte, Bytes>;
  constexpr Index tile = 16;
  const Shape& shape = to.shape();
  const Shape middle(shape.begin() + 1, shape.end() - 1);
  const Index rows = shape.front(), planes = elementCount(middle), columns = shape.back();
  for (Index plane = 0; plane < planes; ++plane) {
    const Element* source =
        reinterpret_cast<Element*>(from.data()) + reverseAxes(plane, middle) * rows;
    Element* target = reinterpret_cast<Element*>(to.data()) + plane * columns;
    for (Index top = 0; top < rows; top += tile) {
      MATLENS_CHECK(progress.check());
      for (Index left = 0; left < columns; left += tile) {
        for (Index i = top; i < std::min(top + tile, rows); ++i) {
          for (Index j = left; j < std::min(left + tile, columns); ++j) {
            target[i * planes * columns + j] = source[j * planes * rows + i];
          }
        }
      }
    }
  }
  return {};
}

Result<Tensor> toRowMajor(const Tensor& stored, Progress& progress) {
  MATLENS_TRY(Tensor tensor, Tensor::allocate(stored.dtype(), stored.shape()));
  constexpr std::array bySize{toRowMajor<1>, toRowMajor<2>, toRowMajor<4>, toRowMajor<8>,
                              toRowMajor<16>};
  MATLENS_CHECK(
      bySize[std::countr_zero<size_t>(traits(stored.dtype()).bytes)](stored, tensor, progress));
  return tensor;
}

}  // namespace

std::string TensorFile::label() const {
  if (path.empty()) return "the typed values";
  return path.filename().string() + (name.empty() ? "" : ":" + name);
}

Result<Tensor> loadTensor(const TensorFile& file, DType type, Progress& progress) {
  MATLENS_TRY(Tensor tensor, Tensor::allocate(type, file.shape));
  const bool asStored =
      file.encoding == Encoding::Floating && file.dtype == type && !file.bigEndian;
  // A chunk that is converted should stay in cache.
  const Index chunk = asStored ? 1 << 20 : 1 << 14;
  std::vector<std::byte> buffer(asStored ? 0 : chunk * file.elementBytes);
  const auto bytes = openBytes(file, Access::InOrder);
  bool whole = true;
  for (Index first = 0; first < tensor.size() && whole; first += chunk) {
    MATLENS_CHECK(progress.check());
    progress.setFraction(static_cast<double>(first) / static_cast<double>(tensor.size()));
    std::byte* target = tensor.data() + first * traits(type).bytes;
    const std::span stored(asStored ? target : buffer.data(),
                           std::min(chunk, tensor.size() - first) * file.elementBytes);
    whole = bytes->read(file.offset + first * file.elementBytes, stored);
    if (whole && !asStored) MATLENS_CHECK(convertStored(file, stored, type, target));
  }
  std::error_code ignored;
  if (!file.held.bytes && std::filesystem::last_write_time(file.path, ignored) != file.modified) {
    return fail(ErrorCode::BadFile, "{} changed while it was being read. Run again.", file.label());
  }
  if (!whole) return fail(ErrorCode::BadFile, "Cannot read {}: its data is damaged.", file.label());
  if (file.columnMajor && file.shape.size() > 1 && tensor.size() > 0) {
    MATLENS_TRY(tensor, toRowMajor(tensor, progress));
  }
  tensor.setPrinted(file.printed.convertedTo(type));
  return tensor;
}

ElementReader::ElementReader(TensorFile file) : file_(std::move(file)) {}

Value ElementReader::at(Index index) {
  constexpr Index pageElements = 128;
  constexpr size_t maxPages = 4096;
  if (file_.columnMajor) index = reverseAxes(index, file_.shape);
  if (pages_.size() > maxPages) pages_.clear();
  const auto [entry, isNew] = pages_.try_emplace(index / pageElements);
  std::vector<Value>& page = entry->second;
  if (isNew) {
    if (!bytes_) bytes_ = openBytes(file_, Access::Scattered);
    const Index first = entry->first * pageElements;
    page.assign(pageElements, std::numeric_limits<double>::quiet_NaN());
    std::vector<std::byte> stored(
        std::clamp<Index>(elementCount(file_.shape) - first, 0, pageElements) * file_.elementBytes);
    if (bytes_->read(file_.offset + first * file_.elementBytes, stored)) {
      // An integer too long for a double is drawn rounded.
      std::ignore =
          convertStored(file_, stored, DType::C128, reinterpret_cast<std::byte*>(page.data()));
    }
  }
  return page[index % pageElements];
}

}  // namespace matlens
