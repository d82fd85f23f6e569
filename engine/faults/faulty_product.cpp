#include "engine/faults/faulty_product.h"

#include <cmath>

namespace matlens {

FaultyProduct::FaultyProduct(const Problem& problem) : FaultyProduct(problem, {}) {}

FaultyProduct::FaultyProduct(const Problem& problem, Operands operands)
    : problem_(asNumpy(problem)), geometry_(problem_), operands_(std::move(operands)) {}

Value FaultyProduct::read(Role role, Index index) const {
  const Tensor& tensor = role == Role::A   ? operands_.a
                         : role == Role::B ? operands_.b
                                           : operands_.addend;
  if (tensor.data() != nullptr) return tensor.at(index);
  auto& lazy = lazy_[static_cast<size_t>(role)];
  if (!lazy) lazy.emplace(problem_, role);
  return lazy->at(index);
}

bool FaultyProduct::forEachTerm(const Fault& fault, Index element,
                                const std::function<void(Value, Value)>& visit) const {
  const Geometry& g = geometry_;
  const Site site = g.siteOf(fault.out ? fault.out(element) : element);
  Site inA = site, inB = site;
  inA.item = fault.itemA ? fault.itemA(site.item) : g.itemOf(g.a, site.item);
  inB.item = fault.itemB ? fault.itemB(site.item) : g.itemOf(g.b, site.item);
  inB.head = fault.slice ? fault.slice(site.head) : site.head / (g.heads / g.kvHeads);
  const Index sizeA = elementCount(problem_.a.shape);
  const Index sizeB = elementCount(problem_.b.shape);
  const auto [first, end] = fault.terms.value_or(std::pair(Index{0}, g.depth));
  for (Index k = first; k < end; ++k) {
    const Index atA = fault.a ? fault.a(g.indexInA(inA, k)) : g.indexInA(inA, k);
    const Index atB = fault.b ? fault.b(g.indexInB(inB, k)) : g.indexInB(inB, k);
    if (atA >= sizeA || atB >= sizeB) return false;
    const Value a = read(Role::A, atA);
    const Value b = read(Role::B, atB);
    visit(problem_.a.conjugate != fault.conjugateA ? std::conj(a) : a,
          problem_.b.conjugate != fault.conjugateB ? std::conj(b) : b);
  }
  return true;
}

std::optional<Expected> FaultyProduct::at(const Fault& fault, Index element) const {
  using Wide = std::complex<long double>;
  // Complex multiplication would turn a real infinity into NaN.
  const auto times = [complex = isComplex(problem_.dtype)](Wide x, Wide y) {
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
  const Value beta = fault.beta.value_or(problem_.beta);
  // A fault that only drops C must not spread its NaN; one that multiplies it by 0 must.
  if (problem_.addend && (beta != 0.0 || (fault.beta && problem_.beta == 0.0))) {
    expected.addend =
        Value(times(beta, read(Role::Addend,
                               broadcastIndex(element, geometry_.shape, problem_.addend->shape))));
  }
  expected.value = Value(times(fault.alpha.value_or(problem_.alpha), sum) + Wide(expected.addend));
  return expected;
}

}  // namespace matlens
