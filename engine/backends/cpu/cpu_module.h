#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

#include "engine/core/dtype.h"

// What a kernel module offers. The engine cuts a product into steps, and a module, compiled once
// for each width of vector, only carries them out.
namespace matlens::cpu {

/// One loop of a KernelStep, with the bytes by which it moves each of the three addresses.
struct Loop {
  Index count = 1;
  Index a = 0, b = 0, c = 0;
};

struct KernelStep;
using Kernel = void (*)(const KernelStep&);

inline constexpr int mostLoops = 7;

/// One call of a kernel: it multiplies a tile of `a` and `b` into `c`, or copies one from `a` to
/// `c`, and repeats that along `loops`, so that a tiny matrix pays for no call of its own.
struct KernelStep {
  Kernel kernel = nullptr;
  const std::byte* a = nullptr;
  const std::byte* b = nullptr;
  std::byte* c = nullptr;
  const void* extra = nullptr;  ///< Each kernel that needs more says what this points to.
  bool accumulate = false;      ///< Adds to `c`.
  bool narrow = false;          ///< Rounds the sums to 16 bits as it stores them.
  bool twoParts = false;        ///< The numbers are complex, or float16 split in two.
  bool conjugateA = false, conjugateB = false;
  int levels = 1;
  Loop rows, columns, terms;
  /// Innermost first. Each moves on from where the loop inside it ended.
  std::array<Loop, mostLoops> loops;
};

enum class Route {
  Outer,     ///< Vectors run along the columns of B and Out.
  Grouped,   ///< Each vector holds a few columns, and 2 or 4 terms of each.
  Dot,       ///< Vectors run along the sums, for products with very few rows or columns.
  Shuffled,  ///< Whole matrices lie in one or two vectors.
  Amx,
};

/// The numbers that a tile multiplies. A complex number counts as two real ones.
enum class TileInput { F32, F64, Bf16Pairs };

struct TileKind {
  Route route = Route::Outer;
  TileInput input = TileInput::F32;
  int group = 1;  ///< Grouped: the terms in a vector. Shuffled: the vectors of each operand.
  /// A 16-bit type here is widened as the tile loads B.
  DType storedB = DType::F32;

  bool widensB() const { return storedB == DType::F16 || storedB == DType::BF16; }
};

inline constexpr Index mostShuffledTerms = 6;
inline constexpr Index mostWideningRows = 4;
inline constexpr Index mostTileRows = 8;
inline constexpr Index amxTileSize = 32;

/// What one instruction level can do.
struct InstructionSet {
  Index vectorBytes;
  bool pairs = false;  ///< Multiplies pairs of bfloat16 at twice the rate of float32.
  bool amx = false;

  /// AVX-512 has twice the registers, and masks and shuffles that cost next to nothing.
  constexpr bool wide() const { return vectorBytes == 64; }
  /// Lanes can be chosen at run time.
  constexpr bool permutes() const { return vectorBytes >= 32; }
  constexpr Index outerVectors() const { return wide() ? 4 : 2; }
  /// The sums, one row of B and one element of A fill the registers.
  constexpr Index outerRows(Index vectors) const {
    return vectors < outerVectors() ? mostTileRows : 6;
  }
  /// The rows and columns of a dot tile are powers of two.
  constexpr Index dotColumns() const { return wide() ? 4 : 2; }
  constexpr Index dotRows(Index columns) const { return wide() && columns < 4 ? mostTileRows : 4; }
};

/// The two 16-bit halves of Split and SplitCrossed are bfloat16 numbers that add up to the float16.
enum class Conversion { Raw2, Raw4, Raw8, FromF16, FromBf16, ToF16, ToBf16, Split, SplitCrossed };

enum class CopyKind {
  Rows,         ///< Columns are contiguous on both sides, and there are `width` or more.
  Transposing,  ///< From contiguous rows to contiguous columns, in squares of `width`.
  Pairing,      ///< Interleaves two rows of `width` or more 16-bit elements.
  Scattered,
};

/// For each term, the lanes of A and of B that each lane of Out multiplies.
struct ShuffleTable {
  using Lanes = std::array<std::byte, 128>;
  alignas(64) std::array<Lanes, mostShuffledTerms> a, b;
};

struct KernelModule {
  InstructionSet isa;
  Kernel (*tile)(const TileKind& kind, Index rows, Index columns, Index terms);
  /// `width` is a power of two, and that many of the wider type fit in a vector.
  Kernel (*copy)(CopyKind kind, Conversion conversion, Index width);
  /// c = alpha·c + beta·a, with an Epilogue; `a` may be null.
  Kernel (*scale)(DType type);
  /// Turns complex rows into the two real rows that a dot tile needs.
  Kernel (*expandComplex)(TileInput input);
  /// Sets a std::atomic<bool> if a float in `c` is NaN.
  Kernel findNan;

  /// Multiplies in registers alone, and returns the floating-point operations done.
  double (*spin)(TileInput input, Index rounds);
  /// Reads a multiple of 256 bytes.
  void (*read)(const std::byte* data, Index bytes);
};

}  // namespace matlens::cpu
