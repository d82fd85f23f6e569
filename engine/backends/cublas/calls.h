#pragma once

#include "engine/backends/options.h"
#include "engine/operations/product/plan.h"

// The cuBLAS calls for a product, as plain data that needs no CUDA. The back end makes exactly
// these calls and the listing prints them.
namespace matlens::cublas {

enum class Routine { Gemv, Gemm, StridedBatched, PointerBatched };
enum class Op { None, Transpose, Adjoint };
enum class Compute { Half, Float, Tf32, Double };
enum class Source { A, B, Addend, Ones, PackedA, PackedB };

struct Input {
  Source source = Source::A;
  Op op = Op::None;
  Index leading = 1;

  bool operator==(const Input&) const = default;
};

/// Column-major: Out [m, n] = alpha · op(first) [m, k] · op(second) [k, n] + beta · Out.
///
/// A row-major Out is its own transpose there, so B usually comes first. In every Offsets, `b`
/// belongs to `first` and `a` to `second`, whichever tensors those are.
struct Call {
  Routine routine = Routine::Gemm;
  Input first, second;
  Index leadingOut = 1;
  Index m = 0, n = 0, k = 0;
  Value alpha = 1, beta = 0;
  Compute compute = Compute::Float;

  Index items = 1;
  Offsets stride;  ///< Between items, for StridedBatched.
  /// For PointerBatched: the steps of these axes fill the pointer arrays, and `start` and `loop`
  /// count entries of those arrays.
  Axes pointers;
  Offsets start;
  Axes loop;                     ///< The call is made once for each step of these.
  std::optional<Source> target;  ///< Where it writes, if not to Out.

  // GEMV takes the sizes of the matrix as stored, and the second input as a vector.
  Index storedRows() const { return first.op == Op::None ? m : k; }
  Index storedColumns() const { return first.op == Op::None ? k : m; }
  Index increment() const { return second.op == Op::None ? 1 : second.leading; }

  bool operator==(const Call&) const = default;
};

struct Strategy {
  std::string title;
  std::vector<Call> calls;
};

/// cuBLAS takes one stride for the sum, and adding several calls up would round a 16-bit Out each
/// time. So an operand whose summed axes no stride spans is copied, as its product with a one.
/// Only gradients have such sums.
struct PackedOperand {
  Source target = Source::PackedA;
  Index elements = 0;
  std::vector<Call> calls;
};

struct CallPlan {
  DType dtype = DType::F32;
  Index outBytes = 0;
  bool clearsOut = false;     ///< cuBLAS is not relied on for sums of no terms.
  bool copiesAddend = false;  ///< C already has the shape of Out.
  std::vector<Call>
      stretchAddend;  ///< Otherwise C times ones fills Out, with no kernel of our own.
  Index ones = 0;
  std::vector<PackedOperand> packings;
  bool narrowReductions = false;  ///< cuBLAS may join partial sums in 16 bits.
  /// Each gives the whole product; the one with the fewest calls is first. Empty if there are no
  /// sums.
  std::vector<Strategy> strategies;
};

/// Batch counts above 65,535 have given wrong results in some releases. This one keeps alignment.
inline constexpr Index mostItemsPerCall = 65'280;

CallPlan planCalls(const Matmul& operation, const Plan& plan, GpuMath math);

/// The largest power of two, up to 256 bytes, that divides every address that a call uses in one
/// tensor, given that the tensor itself is so aligned.
Index alignment(const Call& call, Index Offsets::* tensor, DType type);

}  // namespace matlens::cublas
