#include "engine/operations/product/faulty_product.h"

#include <cmath>

namespace matlens {

FaultyProduct::FaultyProduct(Matmul matmul, Reader read)
    : matmul_(std::move(matmul)), indices_(matmul_), read_(std::move(read)) {}

FaultyProduct::FaultyProduct(const Reference& reference)
    : FaultyProduct(*reference.oracle().asMatmul(), [reference](Role role, Index index) {
        const Value value = reference.oracle().storedValue(role, index);
        if (role == Role::Addend) return value;
        const auto& input = role == Role::A ? reference.variation().a : reference.variation().b;
        return input.rounding ? input.rounding->apply(value) : value;
      }) {}

bool FaultyProduct::forEachTerm(const Fault& fault, Index element,
                                const std::function<void(Value, Value)>& visit) const {
  const ProductIndices& g = indices_;
  const Site site = g.siteOf(fault.out ? fault.out(element) : element);
  Site inA = site, inB = site;
  inA.item = fault.itemA ? fault.itemA(site.item) : g.itemOf(g.a, site.item);
  inB.item = fault.itemB ? fault.itemB(site.item) : g.itemOf(g.b, site.item);
  inB.head = fault.slice ? fault.slice(site.head) : g.kvHeadOf(site.head);
  const Index sizeA = elementCount(matmul_.a.shape);
  const Index sizeB = elementCount(matmul_.b.shape);
  const auto [first, end] = fault.terms.value_or(std::pair(Index{0}, g.depth));
  for (Index k = first; k < end; ++k) {
    const Index atA = fault.a ? fault.a(g.indexInA(inA, k)) : g.indexInA(inA, k);
    const Index atB = fault.b ? fault.b(g.indexInB(inB, k)) : g.indexInB(inB, k);
    if (atA >= sizeA || atB >= sizeB) return false;
    const Value a = read_(Role::A, atA);
    const Value b = read_(Role::B, atB);
    visit(matmul_.a.conjugate != fault.conjugateA ? std::conj(a) : a,
          matmul_.b.conjugate != fault.conjugateB ? std::conj(b) : b);
  }
  return true;
}

std::optional<Expected> FaultyProduct::at(const Fault& fault, Index element) const {
  using Wide = std::complex<long double>;
  // Complex multiplication would turn a real infinity into NaN.
  const auto times = [complex = isComplex(matmul_.dtype)](Wide x, Wide y) {
    return complex ? x * y : Wide(x.real() * y.real());
  };
  const auto extent = [](Value value) { return std::abs(value.real()) + std::abs(value.imag()); };
  Expected expected;
  Wide sum;
  const bool inside = forEachTerm(fault, element, [&](Value a, Value b) {
    sum += times(a, b);
    expected.magnitude += extent(a) * extent(b);
    expected.peak = std::max(expected.peak, extent(Value(sum)));
  });
  if (!inside) return std::nullopt;
  const Epilogue& epilogue = matmul_.epilogue;
  const Value beta = fault.beta.value_or(epilogue.beta);
  // A fault that only drops C must not spread its NaN; one that multiplies it by 0 must.
  if (epilogue.addend && (beta != 0.0 || (fault.beta && epilogue.beta == 0.0))) {
    expected.addend = Value(times(
        beta, read_(Role::Addend, broadcastIndex(element, indices_.shape, *epilogue.addend))));
  }
  expected.value = Value(times(fault.alpha.value_or(epilogue.alpha), sum) + Wide(expected.addend));
  return expected;
}

}  // namespace matlens
