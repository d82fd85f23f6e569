#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>

#include "engine/platform/child_process.h"
#include "engine/problem/problem.h"
#include "engine/sweep/kernel_choice.h"
#include "engine/verify/verdict.h"

namespace matlens {

/// Bytes that fill memory with the same kind of number in every type.
enum class Poison : unsigned char { Nan = 0xff, Finite = 0x42, Zero = 0 };

/// The tensors of one call, placed in shared memory with a guard zone on both sides of each.
class Arena {
 public:
  Arena(SharedMemory& memory, DType type) : memory_(&memory), type_(type) {}

  /// The kernel sees a transpose as swapped strides. Without a layout, it gets a row-major copy of
  /// the transposed operand.
  Result<void> addOperand(const std::string& name, const Operand& operand, const Tensor& values,
                          std::optional<KernelLayout> layout);
  /// An addend that must not be read holds the same poison as the outputs.
  void addUnread(const std::string& name, const Shape& shape);
  void addOutput(const std::string& name, const Shape& shape);

  /// `outputs` also goes into their guard zones, and `guards` into those of the operands.
  Result<void> fill(Poison outputs, Poison guards);
  /// What the kernel has written since, where it should not have.
  std::optional<Diagnosis> inspect() const;
  /// Views of the shared memory, which the next `fill` overwrites.
  std::vector<Tensor> outputs() const;

  Index bytes() const { return bytes_; }
  nlohmann::json describe() const;

 private:
  struct Buffer {
    std::string name;
    Shape shape, strides;
    bool conjugate = false;
    bool isOutput = false;
    std::optional<Tensor> contents;  ///< As they lie in memory. Without them it holds poison.
    Index offset = 0, bytes = 0;
    Index end = 0;  ///< Of the guard zone after it.
  };

  void add(Buffer buffer);
  Poison guardOf(const Buffer& buffer) const { return buffer.contents ? guards_ : outputs_; }
  std::optional<Diagnosis> inspect(const Buffer& buffer) const;

  SharedMemory* memory_;
  DType type_;
  std::vector<Buffer> buffers_;
  Index bytes_ = 0;
  Poison outputs_ = Poison::Nan, guards_ = Poison::Nan;
};

}  // namespace matlens
