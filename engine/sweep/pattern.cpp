#include "engine/sweep/case.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>

#include "engine/core/text.h"

namespace matlens {
namespace {

/// Fewer failures have many things in common by chance.
constexpr size_t fewestFailures = 3;
constexpr size_t mostTraits = 2;  // With more, any set of cases has a description.

struct Trait {
  std::string text;
  std::function<bool(const Case&)> holds;
};

void addSizeTraits(std::vector<Trait>& traits) {
  using Size = Index (*)(const Case&);
  const std::array<std::pair<const char*, Size>, 4> sizes{
      {{"K", [](const Case& c) { return c.k; }},
       {"M", [](const Case& c) { return c.m; }},
       {"N", [](const Case& c) { return c.n; }},
       {"the number of items", [](const Case& c) { return elementCount(c.batch()); }}}};
  for (const auto& [name, size] : sizes) {
    traits.push_back(
        {fmt::format("{} is 0", name), [of = size](const Case& c) { return of(c) == 0; }});
    for (const Index limit : {65535, 1024, 256, 128, 64, 32, 16, 8, 4, 1}) {
      traits.push_back({fmt::format("{} is above {}", name, formatCount(limit)),
                        [of = size, limit](const Case& c) { return of(c) > limit; }});
    }
  }
  for (Index tile = 2; tile <= 256; tile *= 2) {
    for (const auto& [name, size] : std::span(sizes).first(3)) {
      traits.push_back({fmt::format("{} is not a multiple of {}", name, tile),
                        [of = size, tile](const Case& c) { return of(c) % tile != 0; }});
    }
    traits.push_back({fmt::format("M or N is not a multiple of {}", tile),
                      [tile](const Case& c) { return c.m % tile != 0 || c.n % tile != 0; }});
  }
}

/// Of two that fit equally well, the earlier is named.
std::vector<Trait> allTraits() {
  const auto uses = [](Feature feature) {
    return [feature](const Case& c) { return c.features().has(feature); };
  };
  std::vector<Trait> list{
      {"the gradients are asked for", uses(Feature::Gradients)},
      {"an axis is empty", uses(Feature::Empty)},
      {"an operand is a vector", uses(Feature::Vectors)},
      {"the data holds NaN or infinity", uses(Feature::Special)},
      {"A is transposed", [](const Case& c) { return c.a.op != Op::None; }},
      {"B is transposed", [](const Case& c) { return c.b.op != Op::None; }},
      {"an operand is transposed", uses(Feature::Transposes)},
      {"an operand is an adjoint",
       [](const Case& c) { return c.a.op == Op::Adjoint || c.b.op == Op::Adjoint; }},
      {"the operands are column-major",
       [](const Case& c) { return c.layout == KernelLayout::ColumnMajor; }},
      {"rows are padded", [](const Case& c) { return c.layout == KernelLayout::Padded; }},
      {"an operand is not row-major and contiguous",
       [](const Case& c) {
         return c.features().has(Feature::Transposes) || c.layout != KernelLayout::RowMajor;
       }},
      {"the batch axes of A and B differ", uses(Feature::Broadcasts)},
      {"A has several items", [](const Case& c) { return elementCount(c.a.batch) > 1; }},
      {"B has several items", [](const Case& c) { return elementCount(c.b.batch) > 1; }},
      {"there are several batch axes", [](const Case& c) { return c.batch().size() > 1; }},
      {"there is a batch axis", uses(Feature::Batches)},
      {"there are heads", uses(Feature::Heads)},
      {"heads share key/value heads", [](const Case& c) { return c.kvHeads != c.heads; }},
      {"alpha is not 1", [](const Case& c) { return !c.alpha.empty(); }},
      {"there is an addend", [](const Case& c) { return c.addend.has_value(); }},
      {"beta is 0", [](const Case& c) { return c.addend && c.beta == "0"; }},
      {"M equals K", [](const Case& c) { return c.m == c.k; }},
      {"N equals K", [](const Case& c) { return c.n == c.k; }}};
  for (const DType type : allDTypes) {
    list.push_back({fmt::format("the type is {}", traits(type).name),
                    [type](const Case& c) { return c.dtype == type; }});
  }
  list.push_back({"the type is complex", [](const Case& c) { return isComplex(c.dtype); }});
  list.push_back(
      {"the type has 16 bits", [](const Case& c) { return traits(c.dtype).bytes == 2; }});
  addSizeTraits(list);
  return list;
}

}  // namespace

std::string describePattern(std::span<const Case> failing, std::span<const Case> passing) {
  if (failing.size() < fewestFailures) return {};
  std::vector<Trait> shared = allTraits();
  std::erase_if(shared,
                [&](const Trait& trait) { return !std::ranges::all_of(failing, trait.holds); });

  // Passing cases that the traits so far do not tell from the failing ones.
  std::vector<Case> alike(passing.begin(), passing.end());
  std::vector<std::string> chosen;
  while (chosen.size() < mostTraits && !shared.empty() && alike.size() > passing.size() / 20) {
    const auto count = [&](const Trait& trait) {
      return std::ranges::count_if(alike, trait.holds);
    };
    const Trait& best = *std::ranges::min_element(shared, {}, count);
    if (2 * count(best) > std::ssize(alike)) break;
    chosen.push_back(best.text);
    std::erase_if(alike, std::not_fn(best.holds));
  }
  // A pattern that many passing cases share would send the reader the wrong way.
  if (chosen.empty() || 2 * alike.size() > failing.size() || 4 * alike.size() > passing.size())
    return {};
  return fmt::format("In every failing case {}. That holds for {} of the {} that pass.",
                     fmt::join(chosen, " and "),
                     alike.empty() ? "none" : formatCount(std::ssize(alike)),
                     formatCount(std::ssize(passing)));
}

}  // namespace matlens
