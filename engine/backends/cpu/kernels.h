#pragma once

#include "engine/backends/cpu/cpu_module.h"
#include "engine/backends/cpu/lanes.h"

// What the source files of a kernel module share.
namespace matlens::cpu {

inline constexpr InstructionSet isa{vectorBytes};

Kernel outerKernel(const TileKind& kind, Index rows, Index columns);
Kernel dotKernel(const TileKind& kind, Index rows, Index columns);
Kernel groupedKernel(const TileKind& kind, Index rows);
Kernel shuffledKernel(const TileKind& kind, Index terms);
Kernel copyKernel(CopyKind kind, Conversion conversion, Index width);

/// Calls `body(a, b, c)` at each place that the loops of a step lead to.
template <class Body>
MATLENS_INLINE void walk(const KernelStep& step, const Body& body) {
  const std::byte* a = step.a;
  const std::byte* b = step.b;
  std::byte* c = step.c;
  const auto move = [&](const Loop& loop) {
    a += loop.a;
    b += loop.b;
    c += loop.c;
  };
  std::array<Index, mostLoops> done{};
  while (true) {
    for (Index left = step.loops[0].count; left > 0; --left, move(step.loops[0])) body(a, b, c);
    for (int level = 1;; done[level++] = 0) {
      if (level == step.levels) return;
      move(step.loops[level]);
      if (++done[level] < step.loops[level].count) break;
    }
  }
}

/// Returns `make<I>()` for a run-time I below Count.
template <int Count, class Make>
Kernel pick(Index index, const Make& make) {
  if constexpr (Count > 1) {
    if (index < Count - 1) return pick<Count - 1>(index, make);
  }
  return make.template operator()<Count - 1>();
}

/// Returns `make<T, StoredB>()` with the types that a kind of tile multiplies and loads.
template <class Make>
Kernel withTypes(const TileKind& kind, const Make& make) {
  if constexpr (isa.wide()) {
    if (kind.input == TileInput::Bf16Pairs) return make.template operator()<Pair, Pair>();
  }
  if (kind.storedB == DType::F16) return make.template operator()<float, Half>();
  if (kind.storedB == DType::BF16) return make.template operator()<float, Bfloat>();
  return kind.input == TileInput::F64 ? make.template operator()<double, double>()
                                      : make.template operator()<float, float>();
}

}  // namespace matlens::cpu
