#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "engine/core/printed_rounding.h"

namespace matlens {

/// Elements, indexed in row-major order. Copies share the memory.
class Tensor {
 public:
  Tensor() = default;
  Tensor(DType type, Shape shape, std::shared_ptr<std::byte> memory);

  /// The elements are not initialised.
  static Result<Tensor> allocate(DType type, const Shape& shape);
  /// Reads the caller's memory where it lies, with a stride in elements for each axis. Only the
  /// methods that take indices and `reshaped` serve a tensor that is not contiguous.
  static Tensor borrow(DType type, const Shape& shape, const Shape& strides, const void* data);

  DType dtype() const { return dtype_; }
  const Shape& shape() const { return shape_; }
  Index size() const { return size_; }
  Index bytes() const { return size_ * traits(dtype_).bytes; }
  std::byte* data() const { return memory_.get(); }
  bool isContiguous() const { return strides_.empty(); }

  /// The same memory, which must hold as many elements as `shape`.
  Tensor reshaped(Shape shape) const;
  /// The same values rounded to `type`: a copy, unless it has that type.
  Result<Tensor> converted(DType type) const;

  /// What its values lost by having been printed, if they were read from digits.
  const PrintedRounding& printed() const { return printed_; }
  void setPrinted(const PrintedRounding& printed) { printed_ = printed; }

  Value at(Index index) const;
  void set(Index index, Value value) const { write(index, {&value, 1}); }

  /// Widens `count` elements, `stride` apart. A complex element fills two doubles.
  void read(Index first, Index stride, Index count, double* parts) const;
  /// Rounds values into consecutive elements.
  void write(Index first, std::span<const Value> values) const;

 private:
  DType dtype_ = DType::F32;
  Shape shape_;
  Index size_ = 0;
  std::shared_ptr<std::byte> memory_;
  /// How borrowed elements lie, whatever `shape_` has become. Empty if they are contiguous.
  Shape sizes_, strides_;
  PrintedRounding printed_;
};

}  // namespace matlens
