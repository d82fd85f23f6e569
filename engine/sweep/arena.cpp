#include "engine/sweep/arena.h"

#include <algorithm>
#include <cctype>
#include <cstring>
#include <nlohmann/json.hpp>

#include "engine/core/text.h"

namespace matlens {
namespace {

constexpr Index guardBytes = 64 << 10;  // An overrun by a few rows still lands in it.
constexpr Index alignment = 256;        // As cudaMalloc gives, and matlens_kernel.h promises.
/// Elements between padded rows. Rows that were aligned for vector loads stay so.
constexpr Index padding = 16;

Shape stridesOf(Shape shape, KernelLayout layout) {
  if (layout == KernelLayout::Padded && !shape.empty()) shape.back() += padding;
  if (layout != KernelLayout::ColumnMajor) return rowMajorStrides(shape);
  std::ranges::reverse(shape);
  Shape strides = rowMajorStrides(shape);
  std::ranges::reverse(strides);
  return strides;
}

/// A copy with other strides, and NaN in any gaps.
Result<Tensor> restride(const Tensor& values, const Shape& shape, const Shape& from,
                        const Shape& to) {
  Index extent = 1;
  for (size_t axis = 0; axis < shape.size(); ++axis) extent += (shape[axis] - 1) * to[axis];
  MATLENS_TRY(Tensor copy, Tensor::allocate(values.dtype(), {extent}));
  std::memset(copy.data(), static_cast<int>(Poison::Nan), copy.bytes());
  const Index size = traits(values.dtype()).bytes;
  const auto copyAxis = [&](const auto& self, size_t axis, Index source, Index target) -> void {
    if (axis == shape.size()) {
      std::memcpy(copy.data() + target * size, values.data() + source * size, size);
      return;
    }
    for (Index i = 0; i < shape[axis]; ++i) {
      self(self, axis + 1, source + i * from[axis], target + i * to[axis]);
    }
  };
  copyAxis(copyAxis, 0, 0, 0);
  return copy;
}

/// The first and the last byte that no longer hold the poison.
std::optional<std::pair<Index, Index>> damage(const std::byte* zone, Index bytes, Poison poison) {
  const auto intact = static_cast<std::byte>(poison);
  if (bytes == 0 || (zone[0] == intact && std::memcmp(zone, zone + 1, bytes - 1) == 0)) return {};
  Index first = 0, last = bytes - 1;
  while (first < last && zone[first] == intact) ++first;
  while (last > first && zone[last] == intact) --last;
  return std::pair(first, last);
}

/// "A", "Out", "dA"
std::string titleOf(std::string name) {
  char& initial = name[name[0] == 'd' ? 1 : 0];
  initial = static_cast<char>(std::toupper(initial));
  return name;
}

}  // namespace

void Arena::add(Buffer buffer) {
  buffer.bytes =
      buffer.contents ? buffer.contents->bytes() : elementCount(buffer.shape) * traits(type_).bytes;
  buffer.offset = bytes_ + guardBytes;
  buffer.end = bytes_ = roundUp(buffer.offset + buffer.bytes, alignment) + guardBytes;
  buffers_.push_back(std::move(buffer));
}

Result<void> Arena::addOperand(const std::string& name, const Operand& operand,
                               const Tensor& values, std::optional<KernelLayout> layout) {
  const auto transposed = [&](Shape list) {
    if (operand.transpose && list.size() > 1) std::swap(list.back(), list[list.size() - 2]);
    return list;
  };
  const Shape shape = transposed(operand.shape);
  const Shape from = transposed(rowMajorStrides(operand.shape));
  const Shape to = layout ? transposed(stridesOf(operand.shape, *layout)) : rowMajorStrides(shape);
  Tensor contents = values;
  if (from != to && values.size() > 0) {
    MATLENS_TRY(contents, restride(values, shape, from, to));
  }
  add({name, shape, to, operand.conjugate && isComplex(type_), false, contents});
  return {};
}

void Arena::addUnread(const std::string& name, const Shape& shape) {
  add({name, shape, rowMajorStrides(shape)});
}

void Arena::addOutput(const std::string& name, const Shape& shape) {
  add({.name = name, .shape = shape, .strides = rowMajorStrides(shape), .isOutput = true});
}

Result<void> Arena::fill(Poison outputs, Poison guards) {
  MATLENS_CHECK(memory_->reserve(bytes_));
  outputs_ = outputs;
  guards_ = guards;
  for (const Buffer& buffer : buffers_) {
    std::byte* start = memory_->data() + buffer.offset;
    const int poison = static_cast<int>(guardOf(buffer));
    const Index copied = buffer.contents ? buffer.bytes : 0;
    std::memset(start - guardBytes, poison, guardBytes);
    if (copied > 0) std::memcpy(start, buffer.contents->data(), copied);
    std::memset(start + copied, poison, buffer.end - buffer.offset - copied);
  }
  return {};
}

std::optional<Diagnosis> Arena::inspect(const Buffer& buffer) const {
  const std::byte* start = memory_->data() + buffer.offset;
  const Index size = traits(type_).bytes;
  const Index after = buffer.end - buffer.offset - buffer.bytes;
  const auto outside = [&](Index bytes, std::string_view side) {
    return Diagnosis{"out-of-bounds", fmt::format("The kernel wrote up to {} {} of {}.",
                                                  countOf(ceilDiv(bytes, size), "element"), side,
                                                  titleOf(buffer.name))};
  };
  if (const auto hit = damage(start + buffer.bytes, after, guardOf(buffer))) {
    return outside(hit->second + 1, "past the end");
  }
  if (const auto hit = damage(start - guardBytes, guardBytes, guardOf(buffer))) {
    return outside(guardBytes - hit->first, "before the start");
  }
  if (buffer.isOutput || buffer.bytes == 0) return std::nullopt;
  const bool changed = buffer.contents
                           ? std::memcmp(start, buffer.contents->data(), buffer.bytes) != 0
                           : damage(start, buffer.bytes, outputs_).has_value();
  if (!changed) return std::nullopt;
  return Diagnosis{"operand-changed", fmt::format("The kernel wrote to {}, which it may only read.",
                                                  titleOf(buffer.name))};
}

std::optional<Diagnosis> Arena::inspect() const {
  // Outputs come last, and a write that runs far beyond one is what damages the others.
  for (size_t i = buffers_.size(); i > 0; --i) {
    if (auto finding = inspect(buffers_[i - 1])) return finding;
  }
  return std::nullopt;
}

std::vector<Tensor> Arena::outputs() const {
  std::vector<Tensor> views;
  for (const Buffer& buffer : buffers_) {
    if (!buffer.isOutput) continue;
    views.emplace_back(
        type_, buffer.shape,
        std::shared_ptr<std::byte>(memory_->data() + buffer.offset, [](std::byte*) {}));
  }
  return views;
}

nlohmann::json Arena::describe() const {
  nlohmann::json tensors;
  for (const Buffer& buffer : buffers_) {
    tensors[buffer.name] = {{"offset", buffer.offset},
                            {"bytes", buffer.bytes},
                            {"shape", buffer.shape},
                            {"strides", buffer.strides},
                            {"conjugate", buffer.conjugate}};
  }
  return tensors;
}

}  // namespace matlens
