#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "engine/core/shape_symbol.h"
#include "engine/io/tensor_file.h"
#include "engine/operations/product/matmul.h"

namespace matlens {

enum class Fill { Normal, Uniform, Integers, Ones, Arange, Identity, Special };
inline constexpr std::array<std::string_view, 7> fillNames{"normal", "uniform",  "integers", "ones",
                                                           "arange", "identity", "special"};

/// Whose rules decide which operands multiply. They are in engine/plan/dialect.h.
enum class Dialect { Numpy, Torch, TorchBmm, Tf, TfV1, Tflite, One, Onnx, Paddle, PaddleV1 };
inline constexpr std::array<std::string_view, 10> dialectNames{
    "numpy", "torch", "torch-bmm", "tf", "tf-v1", "tflite", "one", "onnx", "paddle", "paddle-v1"};

struct Operand {
  Shape shape;
  std::vector<std::string> axisNames;  ///< Empty, or one per axis.
  bool transpose = false;
  bool conjugate = false;
  std::optional<TensorFile> file;  ///< Without one, the values are generated.
  /// Empty, or one per axis. Where a size is unknown, `shape` holds a stand-in.
  SymbolicShape symbols;
  /// That of an option, or else of its file or of a label, as in `bf16[8, 128]`.
  std::optional<DType> dtype;

  Index rank() const { return std::ssize(shape); }
  SymbolicShape sizes() const;
  bool operator==(const Operand&) const = default;
};

/// A name that the shapes use.
struct NamedSize {
  std::string name;
  Index size = 1;
  bool bound = true;  ///< If not, `size` is a stand-in.

  bool operator==(const NamedSize&) const = default;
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
  DType dtype = DType::F32;  ///< The common type: it holds A and B, and decides the sums.
  std::optional<DType> outDtype;
  bool statesType = false;  ///< An option gave a type, so none is to be guessed from the values.
  Fill fill = Fill::Normal;
  std::uint64_t seed = 0;
  std::optional<TensorFile> checked;  ///< Another kernel's output.
  Intended intended = Intended::Full;
  Dialect dialect = Dialect::Numpy;
  std::vector<NamedSize> names;
  std::optional<SymbolicSize> headsSymbol, kvHeadsSymbol;  ///< Where the count is unknown.

  const Operand& operand(Role role) const {
    return role == Role::A ? a : role == Role::B ? b : addend.value();
  }
  /// The type in which an operand's values are held.
  DType typeOf(Role role) const;
  TensorTypes types() const;
  bool readsAddend() const { return addend && beta != 0.0; }
  /// Only `parseOpenProblem` gives such a problem. It can be drawn, but is not to be run.
  bool hasUnknowns() const;
  bool operator==(const Problem&) const = default;
};

/// The problem that gives the same Out, shape and all, from the same flat data by NumPy's rules.
/// Only paddle-v1 changes any shape: it turns flagged vectors and pairs batches by flat index.
Problem asNumpy(Problem problem);

/// The same problem for code that takes one type for all its tensors.
Problem inWorkingType(Problem problem);
/// For a user's kernel, which is such code: refuses options that state several types.
Result<void> checkOneType(const Problem& problem);

/// The mathematics of a problem whose shapes multiply.
Matmul operationOf(const Problem& problem);

}  // namespace matlens
