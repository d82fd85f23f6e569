// The table of a kernel module, and its small kernels. Compiled once for each width of vector.

#include <atomic>

#include "engine/backends/cpu/kernels.h"
#include "engine/core/scalar.h"
#include "engine/operations/epilogue.h"
#include "engine/platform/module.h"

#if MATLENS_VECTOR_BYTES == 64
#include "engine/backends/cpu/amx.h"
#endif

namespace matlens::cpu {
namespace {

Kernel tileKernel(const TileKind& kind, Index rows, Index columns, [[maybe_unused]] Index terms) {
#if MATLENS_VECTOR_BYTES >= 32
  if (kind.route == Route::Grouped) return groupedKernel(kind, rows);
#endif
#if MATLENS_VECTOR_BYTES == 64
  if (kind.route == Route::Shuffled) return shuffledKernel(kind, terms);
  if (kind.route == Route::Amx) return amxTile;
#endif
  return (kind.route == Route::Dot ? dotKernel : outerKernel)(kind, rows, columns);
}

/// Epilogue::apply, a row at a time.
template <class Stored>
void scale(const KernelStep& step) {
  using T = AccumulatorOf<Stored>;
  const auto& epilogue = *static_cast<const Epilogue*>(step.extra);
  const T alpha = fromValue<T>(epilogue.alpha);
  const T beta = fromValue<T>(epilogue.beta);
  const Loop columns = step.columns;
  walk(step, [&](const std::byte* addend, const std::byte*, std::byte* sums) {
    T* __restrict row = reinterpret_cast<T*>(sums);
    const auto* terms = reinterpret_cast<const Stored*>(addend);
    const Index stride = columns.a / Index{sizeof(Stored)};
    if (terms == nullptr) {
      for (Index j = 0; j < columns.count; ++j) row[j] *= alpha;
      return;
    }
    // The same arithmetic in vectors and out of them, wherever a block's edge falls.
    for (Index j = 0; j < columns.count; ++j) row[j] *= alpha;
    for (Index j = 0; j < columns.count; ++j) row[j] += beta * static_cast<T>(terms[j * stride]);
  });
}

Kernel scaleKernel(DType type) {
  return visitDType(type, []<class Stored>() -> Kernel { return scale<Stored>; });
}

/// A row b becomes the rows whose dot products with a are Re(a·b) and, `columns.c` on, Im(a·b).
template <class T>
void expandComplex(const KernelStep& step) {
  const T signA = step.conjugateA ? -1 : 1;
  const T signB = step.conjugateB ? -1 : 1;
  const Index count = step.terms.count;
  walk(step, [&](const std::byte*, const std::byte*, std::byte* row) {
    T* __restrict real = reinterpret_cast<T*>(row);
    T* __restrict imaginary = reinterpret_cast<T*>(row + step.columns.c);
    for (Index k = 0; k < 2 * count; k += 2) {
      imaginary[k] = signB * real[k + 1];
      imaginary[k + 1] = signA * real[k];
      real[k + 1] *= -signA * signB;
    }
  });
}

Kernel expandKernel(TileInput input) {
  return input == TileInput::F64 ? expandComplex<double> : expandComplex<float>;
}

void findNan(const KernelStep& step) {
  const Index count = step.columns.count;
  int found = 0;
  walk(step, [&](const std::byte*, const std::byte*, const std::byte* row) {
    const auto* sums = reinterpret_cast<const float*>(row);
    for (Index j = 0; j < count; ++j) found |= static_cast<int>(std::isnan(sums[j]));
  });
  if (found != 0) static_cast<std::atomic<bool>*>(const_cast<void*>(step.extra))->store(true);
}

/// Keeps the compiler from dropping a result, or from knowing an input.
template <class V>
MATLENS_INLINE void escape(V& vector) {
  asm volatile("" : "+m"(vector));
}

template <class T>
MATLENS_KERNEL double spinOn(Index rounds) {
  constexpr int chains = isa.wide() ? 24 : 12;
  std::array<Vector<SumOf<T>>, chains> memory{};
  Vector<T> seed{};
  escape(memory);
  escape(seed);
  auto sums = memory;
  const Vector<T> factor = seed;
  for (Index round = 0; round < rounds; ++round) {
    _Pragma("GCC unroll 24") for (auto& sum : sums) sum =
        multiplyAdd(as<Vector<T>>(sum), factor, sum);
  }
  memory = sums;
  escape(memory);
  return static_cast<double>(rounds) * chains * lanes<T> * (std::is_same_v<T, Pair> ? 4 : 2);
}

double spin(TileInput input, Index rounds) {
  return input == TileInput::F64   ? spinOn<double>(rounds)
         : input == TileInput::F32 ? spinOn<float>(rounds)
                                   : spinOn<Pair>(rounds);
}

void read(const std::byte* data, Index bytes) {
  Vector<Pair> seen{};
  for (Index at = 0; at < bytes; at += 256) {
    Vector<Pair> line{};
    MATLENS_UNROLL
    for (int i = 0; i < 256; i += vectorBytes) line |= load<Pair>(data + at + i);
    seen |= line;
  }
  Vector<Pair> result = seen;
  escape(result);
}

}  // namespace
}  // namespace matlens::cpu

MATLENS_MODULE_ENTRY {
  using namespace matlens::cpu;
  static constexpr KernelModule module{isa,          tileKernel, copyKernel, scaleKernel,
                                       expandKernel, findNan,    spin,       matlens::cpu::read};
  return &module;
}
