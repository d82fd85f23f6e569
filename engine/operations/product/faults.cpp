#include "engine/operations/product/faults.h"

#include <algorithm>

#include "engine/core/text.h"
#include "engine/operations/product/layout_faults.h"

namespace matlens {
namespace {

/// `title` starts with a name or a capital; `clause` is the same within a sentence.
Fault named(Cause cause, std::string title, std::string_view clause, bool common) {
  return {cause, std::move(title), fmt::format("The output is what you get when {}.", clause),
          common};
}

struct Pairing {
  std::string_view how;
  Remap partner;
};

/// Ways to give each of `count` users one of `partners`.
std::array<Pairing, 4> pairings(Index count, Index partners) {
  return {{{"the first is always taken", [](Index) { return 0; }},
           {"the index wraps around", [=](Index i) { return i % partners; }},
           {"the index is clamped", [=](Index i) { return std::min(i, partners - 1); }},
           {"each is repeated in turn", [=](Index i) { return i / (count / partners); }}}};
}

/// The first index at which two maps differ, looking no further than a view would draw.
std::optional<Index> firstDifference(const Remap& one, const Remap& other, Index count) {
  for (Index i = 0; i < std::min<Index>(count, 1 << 16); ++i) {
    if (one(i) != other(i)) return i;
  }
  return std::nullopt;
}

/// Calls `add(pairing, example)` for each pairing that is neither right nor the same as an earlier.
void forWrongPairings(Index count, Index partners, const Remap& right,
                      const std::function<void(const Pairing&, Index)>& add) {
  std::vector<Remap> seen{right};
  for (const Pairing& pairing : pairings(count, partners)) {
    const auto differs = [&](const Remap& other) {
      return firstDifference(pairing.partner, other, count).has_value();
    };
    if (partners < 2 || !std::ranges::all_of(seen, differs)) continue;
    seen.push_back(pairing.partner);
    add(pairing, firstDifference(pairing.partner, right, count).value());
  }
}

void addBatchPairings(const ProductIndices& indices, std::vector<Fault>& faults) {
  const Index items = elementCount(indices.batch);
  for (const char name : {'B', 'A'}) {
    const StoredMatrices& operand = name == 'A' ? indices.a : indices.b;
    const Remap right = [&](Index item) { return indices.itemOf(operand, item); };
    forWrongPairings(
        items, elementCount(operand.batch), right, [&](const Pairing& pairing, Index item) {
          Fault fault{Cause::BatchPairing, fmt::format("Of {}'s items, {}", name, pairing.how),
                      fmt::format("Item {} used {}'s item {}, not its item {}: {}.", item, name,
                                  pairing.partner(item), right(item), pairing.how),
                      true};
          (name == 'A' ? fault.itemA : fault.itemB) = pairing.partner;
          faults.push_back(std::move(fault));
        });
  }
  if (items < 2) return;
  const auto ofA = pairings(items, elementCount(indices.a.batch));
  const auto ofB = pairings(items, elementCount(indices.b.batch));
  for (size_t i = 0; i < ofA.size(); ++i) {
    const auto differs = [&](const StoredMatrices& operand, const Pairing& pairing) {
      return firstDifference(
                 pairing.partner, [&](Index item) { return indices.itemOf(operand, item); }, items)
          .has_value();
    };
    if (!differs(indices.a, ofA[i]) || !differs(indices.b, ofB[i])) continue;
    faults.push_back(
        {.cause = Cause::BatchPairing,
         .title = fmt::format("Of both operands' items, {}", ofA[i].how),
         .message = fmt::format("Items used the wrong items of both A and B: {}.", ofA[i].how),
         .itemA = ofA[i].partner,
         .itemB = ofB[i].partner});
  }
}

void addHeadPairings(const ProductIndices& indices, std::vector<Fault>& faults) {
  const Remap right = [&](Index head) { return indices.kvHeadOf(head); };
  forWrongPairings(indices.heads, indices.kvHeads, right, [&](const Pairing& pairing, Index head) {
    const auto list = [&](const Remap& partner) {
      std::string text = "0";
      for (Index h = 1; h < std::min<Index>(indices.heads, 8); ++h)
        text += fmt::format(", {}", partner(h));
      return text + (indices.heads > 8 ? ", …" : "");
    };
    faults.push_back(
        {.cause = Cause::KvHeads,
         .title = fmt::format("Key/value heads go {}", list(pairing.partner)),
         .message = fmt::format("Head {} used key/value head {}: they are paired {} instead of {}.",
                                head, pairing.partner(head), list(pairing.partner), list(right)),
         .common = true,
         .slice = pairing.partner});
  });
}

void addConjugates(const Matmul& matmul, std::vector<Fault>& faults) {
  const auto clause = [](char name, const Matmul::Factor& operand) {
    return fmt::format("{} is {}conjugated", name, operand.conjugate ? "not " : "");
  };
  const std::string a = clause('A', matmul.a);
  const std::string b = clause('B', matmul.b);
  for (const std::string& text : {b, a, fmt::format("{}, and {}", a, b)}) {
    Fault& fault = faults.emplace_back(named(Cause::Conjugate, text, text, text == a || text == b));
    fault.conjugateA = text != b;
    fault.conjugateB = text != a;
  }
}

void addFactors(const Matmul& matmul, std::vector<Fault>& faults) {
  if (matmul.epilogue.alpha != 1.0) {
    faults.emplace_back(named(Cause::Scale, "Alpha is ignored", "alpha is ignored", true)).alpha =
        1;
  }
  if (!matmul.epilogue.addend) return;
  const auto add = [&](Cause cause, const std::string& text, Value beta, bool common) {
    faults.emplace_back(named(cause, text, text, common)).beta = beta;
  };
  if (matmul.epilogue.beta == 0.0) {
    add(Cause::StaleOutput, "C is read although beta is 0, so that its NaN and infinity spread", 0,
        false);
    add(Cause::StaleOutput, "C is added although beta is 0", 1, true);
  } else {
    add(Cause::Addend, "C is left out", 0, true);
    if (matmul.epilogue.beta != 1.0) add(Cause::Addend, "C is added without beta", 1, false);
    if (matmul.epilogue.alpha != 1.0)
      add(Cause::Addend, "C is scaled by alpha too", matmul.epilogue.alpha * matmul.epilogue.beta,
          false);
    add(Cause::StaleOutput, "C is added once too often, as when Out starts as C",
        matmul.epilogue.beta + 1.0, false);
  }
  faults.push_back({.cause = Cause::Unwritten,
                    .title = "Out still holds C",
                    .message = "The output still holds C, as if nothing was written.",
                    .alpha = 0,
                    .beta = 1});
}

void addIndexLimits(const Matmul& matmul, std::vector<Fault>& faults) {
  for (const int bits : {16, 32}) {
    const Index limit = Index{1} << bits;
    const Remap wrapped = [limit](Index at) { return at % limit; };
    const bool inA = elementCount(matmul.a.shape) > limit;
    const bool inB = elementCount(matmul.b.shape) > limit;
    for (const std::string_view names : {"A", "B", "A and B"}) {
      if ((names != "B" && !inA) || (names != "A" && !inB)) continue;
      const std::string text = fmt::format("into {} wrap around at {} bits", names, bits);
      Fault& fault = faults.emplace_back(
          named(Cause::IndexLimit, "Offsets " + text, "offsets " + text, false));
      if (names != "B") fault.a = wrapped;
      if (names != "A") fault.b = wrapped;
    }
  }
}

/// What a loop over blocks of four leaves out, or else one that stops a term early.
void addDroppedTail(Index depth, std::vector<Fault>& faults) {
  const Index kept = depth > 4 && depth % 4 != 0 ? depth / 4 * 4 : depth - 1;
  if (kept == 0) return;
  faults.push_back({.cause = Cause::KTail,
                    .title = fmt::format(
                        "The last {} dropped",
                        depth - kept == 1 ? "term is" : formatCount(depth - kept) + " terms are"),
                    .message = describeKeptTerms(0, kept, depth),
                    .common = true,
                    .terms = {{0, kept}}});
}

}  // namespace

std::string describeKeptTerms(Index first, Index end, Index depth) {
  return fmt::format("The output equals the sum of the {} {} of {} terms.",
                     first == 0 ? "first" : "last", formatCount(end - first), formatCount(depth));
}

std::vector<Fault> faultsOf(const Matmul& matmul) {
  const ProductIndices indices(matmul);
  std::vector<Fault> faults;
  if (elementCount(indices.shape) == 0) return faults;
  addFactors(matmul, faults);
  if (indices.depth == 0) return faults;
  if (isComplex(matmul.dtype)) addConjugates(matmul, faults);
  addHeadPairings(indices, faults);
  addBatchPairings(indices, faults);
  std::ranges::move(layoutFaults(matmul, indices), std::back_inserter(faults));
  addIndexLimits(matmul, faults);
  addDroppedTail(indices.depth, faults);
  return faults;
}

}  // namespace matlens
