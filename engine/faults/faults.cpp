#include "engine/faults/faults.h"

#include <algorithm>

#include "engine/core/text.h"
#include "engine/faults/layout_faults.h"

namespace matlens {
namespace {

/// `title` starts with a name or a capital; `clause` is the same within a sentence.
Fault named(std::string id, std::string title, std::string_view clause, bool common) {
  return {std::move(id), std::move(title),
          fmt::format("The output is what you get when {}.", clause), common};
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

void addBatchPairings(const Geometry& geometry, std::vector<Fault>& faults) {
  const Index items = elementCount(geometry.batch);
  for (const char name : {'B', 'A'}) {
    const MatrixView& operand = name == 'A' ? geometry.a : geometry.b;
    const Remap right = [&](Index item) { return geometry.itemOf(operand, item); };
    forWrongPairings(
        items, elementCount(operand.batch), right, [&](const Pairing& pairing, Index item) {
          Fault fault{"batch-pairing", fmt::format("Of {}'s items, {}", name, pairing.how),
                      fmt::format("Item {} used {}'s item {}, not its item {}: {}.", item, name,
                                  pairing.partner(item), right(item), pairing.how),
                      true};
          (name == 'A' ? fault.itemA : fault.itemB) = pairing.partner;
          faults.push_back(std::move(fault));
        });
  }
  if (items < 2) return;
  const auto ofA = pairings(items, elementCount(geometry.a.batch));
  const auto ofB = pairings(items, elementCount(geometry.b.batch));
  for (size_t i = 0; i < ofA.size(); ++i) {
    const auto differs = [&](const MatrixView& operand, const Pairing& pairing) {
      return firstDifference(
                 pairing.partner, [&](Index item) { return geometry.itemOf(operand, item); }, items)
          .has_value();
    };
    if (!differs(geometry.a, ofA[i]) || !differs(geometry.b, ofB[i])) continue;
    faults.push_back(
        {.id = "batch-pairing",
         .title = fmt::format("Of both operands' items, {}", ofA[i].how),
         .message = fmt::format("Items used the wrong items of both A and B: {}.", ofA[i].how),
         .itemA = ofA[i].partner,
         .itemB = ofB[i].partner});
  }
}

void addHeadPairings(const Geometry& geometry, std::vector<Fault>& faults) {
  const Remap right = [&](Index head) { return head / (geometry.heads / geometry.kvHeads); };
  forWrongPairings(
      geometry.heads, geometry.kvHeads, right, [&](const Pairing& pairing, Index head) {
        const auto list = [&](const Remap& partner) {
          std::string text = "0";
          for (Index h = 1; h < std::min<Index>(geometry.heads, 8); ++h)
            text += fmt::format(", {}", partner(h));
          return text + (geometry.heads > 8 ? ", …" : "");
        };
        faults.push_back({.id = "kv-heads",
                          .title = fmt::format("Key/value heads go {}", list(pairing.partner)),
                          .message = fmt::format(
                              "Head {} used key/value head {}: they are paired {} instead of {}.",
                              head, pairing.partner(head), list(pairing.partner), list(right)),
                          .common = true,
                          .slice = pairing.partner});
      });
}

void addConjugates(const Problem& problem, std::vector<Fault>& faults) {
  const auto clause = [](char name, const Operand& operand) {
    return fmt::format("{} is {}conjugated", name, operand.conjugate ? "not " : "");
  };
  const std::string a = clause('A', problem.a);
  const std::string b = clause('B', problem.b);
  for (const std::string& text : {b, a, fmt::format("{}, and {}", a, b)}) {
    Fault& fault = faults.emplace_back(named("conjugate", text, text, text == a || text == b));
    fault.conjugateA = text != b;
    fault.conjugateB = text != a;
  }
}

void addFactors(const Problem& problem, std::vector<Fault>& faults) {
  if (problem.alpha != 1.0) {
    faults.emplace_back(named("scale", "Alpha is ignored", "alpha is ignored", true)).alpha = 1;
  }
  if (!problem.addend) return;
  const auto add = [&](const char* id, const std::string& text, Value beta, bool common) {
    faults.emplace_back(named(id, text, text, common)).beta = beta;
  };
  if (problem.beta == 0.0) {
    add("stale-output", "C is read although beta is 0, so that its NaN and infinity spread", 0,
        false);
    add("stale-output", "C is added although beta is 0", 1, true);
  } else {
    add("addend", "C is left out", 0, true);
    if (problem.beta != 1.0) add("addend", "C is added without beta", 1, false);
    if (problem.alpha != 1.0)
      add("addend", "C is scaled by alpha too", problem.alpha * problem.beta, false);
    add("stale-output", "C is added once too often, as when Out starts as C", problem.beta + 1.0,
        false);
  }
  faults.push_back({.id = "unwritten",
                    .title = "Out still holds C",
                    .message = "The output still holds C, as if nothing was written.",
                    .alpha = 0,
                    .beta = 1});
}

void addIndexLimits(const Problem& problem, std::vector<Fault>& faults) {
  for (const int bits : {16, 32}) {
    const Index limit = Index{1} << bits;
    const Remap wrapped = [limit](Index at) { return at % limit; };
    const bool inA = elementCount(problem.a.shape) > limit;
    const bool inB = elementCount(problem.b.shape) > limit;
    for (const std::string_view names : {"A", "B", "A and B"}) {
      if ((names != "B" && !inA) || (names != "A" && !inB)) continue;
      const std::string text = fmt::format("into {} wrap around at {} bits", names, bits);
      Fault& fault =
          faults.emplace_back(named("index-limit", "Offsets " + text, "offsets " + text, false));
      if (names != "B") fault.a = wrapped;
      if (names != "A") fault.b = wrapped;
    }
  }
}

}  // namespace

Fault summingOnly(Index first, Index end, Index depth) {
  return {
      .id = "k-tail",
      .title = fmt::format(
          "The {} {} dropped", first == 0 ? "last" : "first",
          depth - end + first == 1 ? "term is" : formatCount(depth - end + first) + " terms are"),
      .message =
          fmt::format("The output equals the sum of the {} {} of {} terms.",
                      first == 0 ? "first" : "last", formatCount(end - first), formatCount(depth)),
      .common = true,
      .terms = {{first, end}}};
}

std::vector<Fault> faultsOf(const Problem& asked) {
  const Problem problem = asNumpy(asked);
  const Geometry geometry(problem);
  std::vector<Fault> faults;
  if (elementCount(geometry.shape) == 0) return faults;
  addFactors(problem, faults);
  if (geometry.depth == 0) return faults;
  if (isComplex(problem.dtype)) addConjugates(problem, faults);
  addHeadPairings(geometry, faults);
  addBatchPairings(geometry, faults);
  std::ranges::move(layoutFaults(problem, geometry), std::back_inserter(faults));
  addIndexLimits(problem, faults);
  // What a loop over blocks of four leaves out, or else one that stops a term early.
  const Index whole =
      geometry.depth > 4 && geometry.depth % 4 != 0 ? geometry.depth / 4 * 4 : geometry.depth - 1;
  if (whole > 0) faults.push_back(summingOnly(0, whole, geometry.depth));
  return faults;
}

}  // namespace matlens
