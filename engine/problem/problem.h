#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/io/tensor_file.h"

namespace matlens {

enum class Fill { Normal, Uniform, Integers, Ones, Arange, Identity };
inline constexpr std::array<std::string_view, 6> fillNames{"normal", "uniform", "integers",
                                                           "ones",   "arange",  "identity"};

/// How B is cut into heads.
enum class Split { Rows, Columns };
inline constexpr std::array<std::string_view, 2> splitNames{"rows", "columns"};

/// The arithmetic that a foreign kernel means to use, and is judged by.
enum class Intended { Full, Tf32, F16Inputs, Bf16Inputs, F16Sums, Bf16Sums };
inline constexpr std::array<std::string_view, 6> intendedNames{
    "full", "tf32", "f16-inputs", "bf16-inputs", "f16-sums", "bf16-sums"};

enum class Role { A, B, Addend };

struct Operand {
  Shape shape;
  std::vector<std::string> axisNames;  ///< Empty, or one per axis.
  bool transpose = false;
  bool conjugate = false;
  std::optional<TensorFile> file;  ///< Without one, the values are generated.

  Index rank() const { return std::ssize(shape); }
  bool operator==(const Operand&) const = default;
};

/// Out = alpha·op(A)·op(B) + beta·C, per batch item and head. The shapes need not multiply.
struct Problem {
  Operand a;
  Operand b;
  std::optional<Operand> addend;
  Index heads = 1;
  std::optional<Index> kvHeads;  ///< As many as `heads` if not given.
  std::optional<Split> split;    ///< Inferred if not given.
  Value alpha = 1;
  Value beta = 1;
  DType dtype = DType::F32;
  Fill fill = Fill::Normal;
  std::uint64_t seed = 0;
  std::optional<TensorFile> checked;  ///< Another kernel's output.
  Intended intended = Intended::Full;

  const Operand& operand(Role role) const {
    return role == Role::A ? a : role == Role::B ? b : addend.value();
  }
  bool readsAddend() const { return addend && beta != 0.0; }
  bool operator==(const Problem&) const = default;
};

}  // namespace matlens
