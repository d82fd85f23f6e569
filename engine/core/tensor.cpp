#include "engine/core/tensor.h"

#include "engine/core/allocation.h"
#include "engine/core/scalar.h"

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

Tensor Tensor::reshaped(Shape shape) const {
  Tensor same(dtype_, std::move(shape), memory_);
  same.printed_ = printed_;
  return same;
}

Value Tensor::at(Index index) const {
  std::array<double, 2> parts{};
  read(index, 1, 1, parts.data());
  return {parts[0], parts[1]};
}

void Tensor::read(Index first, Index stride, Index count, double* parts) const {
  visitDType(dtype_, [&]<class T>() {
    const T* elements = reinterpret_cast<const T*>(data());
    for (Index i = 0; i < count; ++i) {
      const Value value = toValue(elements[first + i * stride]);
      *parts++ = value.real();
      if constexpr (isComplexScalar<T>) *parts++ = value.imag();
    }
  });
}

void Tensor::write(Index first, std::span<const Value> values) const {
  visitDType(dtype_, [&]<class T>() {
    T* element = reinterpret_cast<T*>(data()) + first;
    for (Value value : values) {
      // The conversion below goes through float, which alone would round twice.
      if constexpr (sizeof(T) == 2) value = roundTo(dtype_, value);
      *element++ = T(fromValue<AccumulatorOf<T>>(value));
    }
  });
}

}  // namespace matlens
