#include "engine/operations/oracle.h"

#include <algorithm>

namespace matlens {

Site OutputGrid::siteOf(Index element) const {
  const Index row = element / columns / heads;
  return {row / rows, element / columns % heads, row % rows, element % columns};
}

Index broadcastIndex(Index index, std::span<const Index> whole, std::span<const Index> own) {
  Index result = 0;
  Index weight = 1;
  for (size_t back = 1; back <= std::min(own.size(), whole.size()); ++back) {
    const Index ownSize = own[own.size() - back];
    const Index wholeSize = whole[whole.size() - back];
    if (ownSize != 1) result += index % wholeSize * weight;
    index /= wholeSize;
    weight *= ownSize;
  }
  return result;
}

Value Oracle::storedValue(Role role, Index index) const {
  const Tensor& tensor = role == Role::A   ? operands.a
                         : role == Role::B ? operands.b
                                           : operands.addend;
  // With beta 0, C need not have been loaded.
  return index < tensor.size() ? tensor.at(index) : Value();
}

void Oracle::read(const Tensor& tensor, bool conjugate, Index first, Index stride, Index count,
                  double* parts) const {
  tensor.read(first, stride, count, parts);
  if (!isComplex(dtype)) return;
  // Backwards, so that a real factor of a complex product spreads out in place.
  const bool real = !isComplex(tensor.dtype());
  for (Index i = count - 1; i >= 0 && (real || conjugate); --i) {
    if (real) parts[2 * i] = parts[i];
    parts[2 * i + 1] = real ? 0 : -parts[2 * i + 1];
  }
}

}  // namespace matlens
