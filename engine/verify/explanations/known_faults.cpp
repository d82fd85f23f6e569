#include <algorithm>
#include <map>

#include "engine/operations/product/faulty_product.h"
#include "engine/verify/explanations/explanation.h"

// The catalogue of faults that Break it shows, and items or heads that took the wrong partner.
namespace matlens {
namespace {

/// Finds, for each wrong item or head, the partner that it took instead of the right one.
class PartnerSearch {
 public:
  using Pair = std::function<Fault(const Remap&)>;

  explicit PartnerSearch(const Evidence& evidence)
      : evidence_(evidence), product_(evidence.rule.reference()) {}

  const ProductIndices& indices() const { return product_.indices(); }

  /// One such item and its partner among `count`. `pair` puts a choice into a fault.
  std::optional<std::pair<Index, Index>> find(Index Site::* user, Index count, const Remap& right,
                                              const Pair& pair) const {
    const Index reach = std::clamp<Index>((1 << 20) / indices().depth, 2, 128);
    const auto userOf = [&](const Sample& sample) {
      return indices().siteOf(sample.element).*user;
    };
    std::map<Index, Index> taken;
    for (const Sample& sample : evidence_.wrong) {
      const Index index = userOf(sample);
      if (taken.contains(index)) continue;
      // The first few, and the neighbours of the right one.
      const Index near = std::max(right(index) - reach, reach);
      for (Index partner = 0;
           partner < std::min(count, right(index) + reach) && !taken.contains(index);
           partner = partner + 1 == reach ? near : partner + 1) {
        const Fault fault = pair([&](Index) { return partner; });
        // Several may match one element by chance, so the others of that item have a say.
        const auto agrees = [&](const Sample& other) {
          return userOf(other) != index ||
                 evidence_.reproduces(product_.at(fault, other.element).value(), other);
        };
        if (partner != right(index) && agrees(sample) &&
            std::ranges::all_of(evidence_.wrong, agrees))
          taken[index] = partner;
      }
      if (!taken.contains(index) || evidence_.progress.cancelled()) return std::nullopt;
    }
    // The samples must tell a thousand times more than the choices could fit.
    const double freedom =
        static_cast<double>(taken.size()) * std::log2(std::min(count, 3 * reach));
    if (evidence_.bits() < freedom + 10) return std::nullopt;
    return *taken.begin();
  }

 private:
  const Evidence& evidence_;
  FaultyProduct product_;
};

}  // namespace

Findings explainKnownFaults(const Evidence& evidence) {
  if (evidence.rule.oracle().asMatmul() == nullptr) return {};
  const FaultyProduct product(evidence.rule.reference());
  Findings found;
  for (const Fault& fault : faultsOf(product.matmul())) {
    const auto settles = [&](const Finding& one) {
      return one.fit == Fit::Exact && one.cause == fault.cause;
    };
    // Dropped terms are measured, wherever they lie.
    if (fault.terms || std::ranges::any_of(found, settles)) continue;
    const Fit fit = evidence.fitOf([&](const Sample& sample) {
      std::optional<Expected> predicted = product.at(fault, sample.element);
      if (predicted) predicted->printed = sample.expected.printed;
      return predicted;
    });
    std::ranges::move(replayed(evidence, fit, fault.cause, fault.message),
                      std::back_inserter(found));
  }
  return found;
}

Findings explainPartners(const Evidence& evidence) {
  if (evidence.rule.oracle().asMatmul() == nullptr || evidence.rule.oracle().depth == 0) return {};
  const PartnerSearch search(evidence);
  const ProductIndices& g = search.indices();
  Findings found;
  const Remap ofA = [&](Index item) { return g.itemOf(g.a, item); };
  const Remap ofB = [&](Index item) { return g.itemOf(g.b, item); };
  for (const bool inA : {false, true}) {
    const Remap& right = inA ? ofA : ofB;
    const auto pair = [&](const Remap& map) {
      return inA ? Fault{.itemA = map} : Fault{.itemB = map};
    };
    if (const auto one =
            search.find(&Site::item, elementCount((inA ? g.a : g.b).batch), right, pair)) {
      found.push_back({Cause::BatchPairing, Fit::Exact,
                       fmt::format("Item {} used {}'s item {}, not its item {}.", one->first,
                                   inA ? 'A' : 'B', one->second, right(one->first))});
    }
  }
  const auto both = [&](const Remap& map) {
    return Fault{.itemA = [=](Index item) { return ofA(map(item)); },
                 .itemB = [=](Index item) { return ofB(map(item)); }};
  };
  if (const auto one = search.find(&Site::item, elementCount(g.batch), std::identity(), both)) {
    found.push_back(
        {Cause::BatchPairing, Fit::Exact,
         fmt::format("Item {} holds the product of item {}.", one->first, one->second)});
  }
  const Remap slice = [&](Index head) { return g.kvHeadOf(head); };
  if (const auto one = search.find(&Site::head, g.kvHeads, slice,
                                   [](const Remap& map) { return Fault{.slice = map}; })) {
    found.push_back({Cause::KvHeads, Fit::Exact,
                     fmt::format("Head {} used key/value head {}, not {}.", one->first, one->second,
                                 slice(one->first))});
  }
  return found;
}

}  // namespace matlens
