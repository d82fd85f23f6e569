// Strided copies between tensors and scratch memory, converting 16-bit types on the way.

#include "engine/backends/cpu/kernels.h"

namespace matlens::cpu {
namespace {

/// A float16 as two bfloat16 numbers: its leading 8 bits and the remaining 3.
template <bool Crossed>
struct Split {
  Pair parts;
};

template <class To, class V>
MATLENS_INLINE void store(std::byte* to, V vector) {
  if constexpr (isNarrow<To>) {
    storeAs(to, narrow<To, lanesOf<V>>(vector));
  } else if constexpr (std::is_class_v<To>) {
    using Pairs = Vector<Pair, lanesOf<V>>;
    const Pairs high = as<Pairs>(vector) & 0xffff0000;
    const auto low = as<Pairs>(vector - as<V>(high));
    storeAs(to,
            std::is_same_v<To, Split<true>> ? (low & 0xffff0000) | high >> 16 : high | low >> 16);
  } else {
    storeAs(to, vector);
  }
}

/// Calls `visit` at every multiple of Width, the last time overlapping the one before.
template <int Width, class Visitor>
MATLENS_INLINE void cover(Index count, const Visitor& visit) {
  for (Index i = 0;; i = std::min(i + Width, count - Width)) {
    visit(i);
    if (i == count - Width) return;
  }
}

template <class From, class To, int Width>
MATLENS_KERNEL void copyRows(const KernelStep& step) {
  const Loop rows = step.rows;
  const Index last = step.columns.count - Width;
  walk(step, [&](const std::byte* from, const std::byte*, std::byte* to) {
    const auto move = [&](Index j) {
      store<To>(to + j * sizeof(To), load<From, Width>(from + j * sizeof(From)));
    };
    for (Index i = rows.count; i > 0; --i, from += rows.a, to += rows.c) {
      for (Index j = 0; j < last; j += Width) move(j);
      move(last);
    }
  });
}

template <class From, class To, int Width>
MATLENS_KERNEL void copyTransposing(const KernelStep& step) {
  const Loop rows = step.rows;
  const Loop columns = step.columns;
  walk(step, [&](const std::byte* from, const std::byte*, std::byte* to) {
    cover<Width>(columns.count, [&](Index j) {
      cover<Width>(rows.count, [&](Index i) {
        std::array<Vector<Held<From>, Width>, Width> square;  // NOLINT(*-member-init)
        const std::byte* source = from + j * columns.a + i * sizeof(From);
        MATLENS_UNROLL
        for (int v = 0; v < Width; ++v, source += columns.a) square[v] = load<From, Width>(source);
        transpose(square);
        std::byte* target = to + i * rows.c + j * sizeof(To);
        MATLENS_UNROLL
        for (int v = 0; v < Width; ++v, target += rows.c) store<To>(target, square[v]);
      });
    });
  });
}

/// The two rows lie `columns.a` apart.
template <int Width>
MATLENS_KERNEL void copyPairing(const KernelStep& step) {
  const Index count = step.rows.count;
  const Index second = step.columns.a;
  walk(step, [&](const std::byte* from, const std::byte*, std::byte* to) {
    cover<Width>(count, [&](Index j) {
      const auto x = load<std::uint16_t, Width>(from + 2 * j);
      const auto y = load<std::uint16_t, Width>(from + 2 * j + second);
      constexpr auto low = [](int i) { return i / 2 + i % 2 * Width; };
      constexpr auto high = [](int i) { return (i + Width) / 2 + i % 2 * Width; };
      storeAs(to + 4 * j, shuffle<Width, low>(x, y));
      storeAs(to + 4 * j + 2 * Width, shuffle<Width, high>(x, y));
    });
  });
}

template <class From, class To>
MATLENS_KERNEL void copyScattered(const KernelStep& step) {
  const Loop rows = step.rows;
  const Loop columns = step.columns;
  walk(step, [&](const std::byte* from, const std::byte*, std::byte* to) {
    for (Index i = rows.count; i > 0; --i, from += rows.a, to += rows.c) {
      for (Index j = 0; j < columns.count; ++j)
        store<To>(to + j * columns.c, load<From, 1>(from + j * columns.a));
    }
  });
}

template <class From, class To>
Kernel copyOf(CopyKind kind, Index width) {
  if (kind == CopyKind::Scattered) return copyScattered<From, To>;
  return pick<5>(std::countr_zero(static_cast<std::uint64_t>(width)) - 1, [&]<int Power>() {
    constexpr int fitting = std::min(2 << Power, lanes<Held<From>>);
    if constexpr (std::is_same_v<From, std::uint16_t>) {
      if (kind == CopyKind::Pairing) return copyPairing<fitting>;
    }
    return kind == CopyKind::Rows ? copyRows<From, To, fitting>
                                  : copyTransposing<From, To, std::min(fitting, 16)>;
  });
}

}  // namespace

Kernel copyKernel(CopyKind kind, Conversion conversion, Index width) {
  switch (conversion) {
    case Conversion::Raw2:
      return copyOf<std::uint16_t, std::uint16_t>(kind, width);
    case Conversion::Raw4:
      return copyOf<std::uint32_t, std::uint32_t>(kind, width);
    case Conversion::Raw8:
      return copyOf<std::uint64_t, std::uint64_t>(kind, width);
    case Conversion::FromF16:
      return copyOf<Half, float>(kind, width);
    case Conversion::FromBf16:
      return copyOf<Bfloat, float>(kind, width);
    case Conversion::ToF16:
      return copyOf<float, Half>(kind, width);
    case Conversion::ToBf16:
      return copyOf<float, Bfloat>(kind, width);
    case Conversion::Split:
    case Conversion::SplitCrossed:
      break;
  }
  if constexpr (isa.wide()) {
    return conversion == Conversion::Split ? copyOf<Half, Split<false>>(kind, width)
                                           : copyOf<Half, Split<true>>(kind, width);
  }
  return nullptr;
}

}  // namespace matlens::cpu
