#include "engine/core/tensor.h"

#include <algorithm>

#include "engine/core/allocation.h"
#include "engine/core/assert.h"

namespace matlens {

Tensor::Tensor(DType type, Shape shape, std::shared_ptr<std::byte> memory)
    : dtype_(type),
      shape_(std::move(shape)),
      size_(elementCount(shape_)),
      memory_(std::move(memory)) {}

Result<Tensor> Tensor::allocate(DType type, const Shape& shape) {
  MATLENS_TRY(auto memory, allocateBytes(elementCount(shape) * traits(type).bytes));
  return Tensor(type, shape, std::move(memory));
}

Tensor Tensor::borrow(DType type, const Shape& shape, const Shape& strides, const void* data) {
  MATLENS_ASSERT(strides.size() == shape.size());
  // A pointer with no owner frees nothing.
  Tensor tensor(type, shape,
                {std::shared_ptr<void>(), static_cast<std::byte*>(const_cast<void*>(data))});
  if (strides != rowMajorStrides(shape))
    std::tie(tensor.sizes_, tensor.strides_) = std::tie(shape, strides);
  return tensor;
}

Tensor Tensor::reshaped(Shape shape) const {
  MATLENS_ASSERT(elementCount(shape) == size_);
  Tensor same = *this;
  same.shape_ = std::move(shape);
  return same;
}

Result<Tensor> Tensor::converted(DType type) const {
  MATLENS_ASSERT(isContiguous());
  if (type == dtype_) return *this;
  MATLENS_TRY(Tensor copy, allocate(type, shape_));
  convertElements(dtype_, data(), type, copy.data(), size_);
  copy.printed_ = printed_;
  return copy;
}

Value Tensor::at(Index index) const {
  std::array<double, 2> parts{};
  read(index, 1, 1, parts.data());
  return {parts[0], parts[1]};
}

void Tensor::read(Index first, Index stride, Index count, double* parts) const {
  const Index last = first + (count - 1) * stride;
  MATLENS_ASSERT(count == 0 || (std::min(first, last) >= 0 && std::max(first, last) < size_));
  const DTypeTraits& type = traits(dtype_);
  if (isContiguous()) return type.decode(data() + first * type.bytes, stride, count, parts);
  while (count > 0) {
    // Elements are evenly spaced in memory for as long as they follow one axis.
    Index offset = 0, run = 1, step = 0, inner = 1;
    for (size_t axis = sizes_.size(); axis-- > 0; inner *= sizes_[axis]) {
      const Index position = first / inner % sizes_[axis];
      offset += position * strides_[axis];
      if (inner != stride) continue;
      run = std::min(count, sizes_[axis] - position);
      step = strides_[axis];
    }
    type.decode(data() + offset * type.bytes, step, run, parts);
    first += run * stride;
    parts += run * type.parts;
    count -= run;
  }
}

void Tensor::write(Index first, std::span<const Value> values) const {
  MATLENS_ASSERT(isContiguous() && first >= 0 && first + std::ssize(values) <= size_);
  const DTypeTraits& type = traits(dtype_);
  type.encode(reinterpret_cast<const double*>(values.data()), 2, std::ssize(values),
              data() + first * type.bytes);
}

}  // namespace matlens
