#include "engine/backends/cpu/nest.h"

#include <algorithm>
#include <bit>

namespace matlens::cpu {
namespace {

struct ElementBytes {
  Index from, to;
};

ElementBytes bytesOf(Conversion conversion) {
  if (conversion == Conversion::Raw2) return {2, 2};
  if (conversion == Conversion::Raw4) return {4, 4};
  if (conversion == Conversion::Raw8) return {8, 8};
  if (conversion == Conversion::ToF16 || conversion == Conversion::ToBf16) return {4, 2};
  return {2, 4};
}

Index widthFor(Index count, Index most) {
  return std::min(static_cast<Index>(std::bit_floor(static_cast<std::uint64_t>(count))), most);
}

/// Squares overlap at the edges, so the widest do not always cover a matrix soonest.
Index squareFor(Index rows, Index columns, Index most) {
  const auto cycles = [&](Index width) {
    return ceilDiv(rows, width) * ceilDiv(columns, width) * (2 * width + 4);
  };
  Index best = widthFor(std::min(rows, columns), std::min<Index>(most, 16));
  while (best > 2 && cycles(best / 2) < cycles(best)) best /= 2;
  return best;
}

}  // namespace

Loop Nest::take(Loop* loop) {
  if (loop == end()) return {};
  const Loop taken = *loop;
  std::copy(loop + 1, end(), loop);
  --size_;
  return taken;
}

void Nest::merge() {
  for (Loop* inner = begin(); inner != end();) {
    Loop* outer = std::find_if(begin(), end(), [&](const Loop& loop) {
      return &loop != inner && loop.a == inner->a * inner->count &&
             loop.b == inner->b * inner->count && loop.c == inner->c * inner->count;
    });
    if (outer == end()) {
      ++inner;
    } else {
      inner->count *= outer->count;
      take(outer);
      inner = begin();
    }
  }
}

void Nest::sortBy(Index Loop::* stride) { std::ranges::sort(*this, {}, stride); }

void Nest::applyTo(KernelStep& step) const {
  Loop travelled;
  for (size_t level = 0; level < size_; ++level) {
    const auto& [count, a, b, c] = loops_[level];
    step.loops.at(level) = {count, a - travelled.a, b - travelled.b, c - travelled.c};
    travelled = {1, count * a, count * b, count * c};
  }
  step.levels = std::max(static_cast<int>(size_), 1);
}

KernelStep copyStep(const KernelModule& module, Conversion conversion, const std::byte* from,
                    std::byte* to, Nest nest, Index Loop::* order) {
  nest.merge();
  nest.sortBy(order);
  const ElementBytes bytes = bytesOf(conversion);
  const Index lanes = module.isa.vectorBytes / std::max(bytes.from, bytes.to);
  const auto isRead = [&](const Loop& loop) { return loop.a == bytes.from; };
  KernelStep step{.a = from, .c = to};
  Loop* written = std::ranges::find(nest, bytes.to, &Loop::c);
  const bool inVectors = written != nest.end() && std::ranges::any_of(nest, isRead);
  step.columns = nest.take(inVectors ? written : nest.begin());

  if (!inVectors) {
    step.rows = nest.take(nest.begin());
    step.kernel = module.copy(CopyKind::Scattered, conversion, 1);
  } else if (!isRead(step.columns)) {
    step.rows = nest.take(std::ranges::find_if(nest, isRead));
    const bool pairs =
        conversion == Conversion::Raw2 && step.columns.count == 2 && step.rows.c == 4;
    step.kernel = pairs
                      ? module.copy(CopyKind::Pairing, conversion, widthFor(step.rows.count, lanes))
                      : module.copy(CopyKind::Transposing, conversion,
                                    squareFor(step.rows.count, step.columns.count, lanes));
  } else if (step.columns.count == 2 && bytes.from == bytes.to && bytes.to < 8) {
    // Two neighbours move as one element of twice the size, which may then be transposed.
    return copyStep(module, bytes.to == 2 ? Conversion::Raw4 : Conversion::Raw8, from, to, nest,
                    order);
  } else {
    step.rows = nest.take(nest.begin());
    step.kernel = module.copy(CopyKind::Rows, conversion, widthFor(step.columns.count, lanes));
  }
  nest.applyTo(step);
  return step;
}

}  // namespace matlens::cpu
