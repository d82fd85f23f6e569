#include "engine/sweep/case.h"

#include <algorithm>

namespace matlens {
namespace {

// Shrinking gets as many calls as a default sweep, and some seconds of a plain loop.
constexpr size_t mostTrials = 400;
constexpr double mostWork = 4e9;

/// Every number of a case that can be lowered. Their order is the same in a copy.
std::vector<Index*> sizesOf(Case& sample) {
  std::vector<Index*> sizes;
  for (Case::Side* side : {&sample.a, &sample.b}) {
    for (Index& size : side->batch) sizes.push_back(&size);
  }
  sizes.insert(sizes.end(), {&sample.m, &sample.k, &sample.n});
  return sizes;
}

/// Without the batch axis that is `back` from the last, in whichever operands have it.
Case withoutAxis(Case sample, Index back) {
  for (Shape* batch : {&sample.a.batch, &sample.b.batch}) {
    if (std::ssize(*batch) > back) batch->erase(batch->end() - 1 - back);
  }
  return sample;
}

/// The cases that have one option or one axis less.
std::vector<Case> simplifications(const Case& sample, const Scope& scope) {
  std::vector<Case> simpler;
  const auto add = [&](const auto& change) { change(simpler.emplace_back(sample)); };
  add([](Case& c) { c.gradients = false; });
  add([](Case& c) { c.layout = KernelLayout::RowMajor; });
  add([](Case& c) { c.fill = Fill::Normal; });
  add([](Case& c) { c.a.op = Op::None; });
  add([](Case& c) { c.b.op = Op::None; });
  add([](Case& c) { c.alpha.clear(); });
  add([](Case& c) { c.addend.reset(); });
  add([](Case& c) { c.beta.clear(); });
  add([](Case& c) { c.a.vector = false; });
  add([](Case& c) { c.b.vector = false; });
  add([&](Case& c) { c.dtype = scope.types[0]; });
  add([](Case& c) { c.a.batch = c.b.batch = {}; });
  for (Index back = std::ssize(sample.batch()) - 1; back >= 0; --back) {
    simpler.push_back(withoutAxis(sample, back));
  }
  add([](Case& c) { c.a.batch = {}; });
  add([](Case& c) { c.b.batch = {}; });
  for (const auto& [heads, slices] : {std::pair(1, 1), {2, 1}, {2, 2}, {4, 2}}) {
    if (heads >= sample.heads) break;
    Case& fewer = simpler.emplace_back(sample);
    fewer.heads = heads;
    fewer.kvHeads = slices;
    if (heads == 1) fewer.split = Split::Rows;
  }
  add([](Case& c) { c.seed = 0; });
  std::erase(simpler, sample);
  return simpler;
}

class Shrinker {
 public:
  Shrinker(Case failing, const Scope& scope,
           const std::function<Result<bool>(const Case&)>& stillFails)
      : best_(std::move(failing)), scope_(scope), stillFails_(stillFails) {}

  Result<Case> run() {
    for (std::optional<Case> before; before != best_;) {
      before = best_;
      MATLENS_CHECK(simplify());
      const size_t count = sizesOf(best_).size();
      for (size_t position = 0; position < count; ++position) {
        // Equal sizes may have to stay equal: the two batches, or the sides of a square.
        for (const Group group : {Group::AllEqual, Group::Pairs, Group::Alone}) {
          MATLENS_CHECK(lowerWith(position, group));
        }
      }
    }
    return best_;
  }

 private:
  enum class Group { AllEqual, Pairs, Alone };

  /// Takes the case as the best so far if it still fails.
  Result<bool> attempt(const Case& sample) {
    if (tried_.size() >= mostTrials || work_ > mostWork || std::ranges::count(tried_, sample) > 0 ||
        !scope_.admit(sample)) {
      return false;
    }
    tried_.push_back(sample);
    work_ += sample.work();
    MATLENS_TRY(const bool fails, stillFails_(sample));
    if (fails) best_ = sample;
    return fails;
  }

  Result<void> simplify() {
    for (bool changed = true; changed;) {
      changed = false;
      for (const Case& sample : simplifications(best_, scope_)) {
        MATLENS_TRY(changed, attempt(sample));
        if (changed) break;
      }
    }
    return {};
  }

  Result<void> lowerWith(size_t position, Group group) {
    const std::vector<Index*> sizes = sizesOf(best_);
    std::vector<size_t> equal{position};
    for (size_t other = position + 1; other < sizes.size() && group != Group::Alone; ++other) {
      if (*sizes[other] == *sizes[position]) equal.push_back(other);
    }
    if (group != Group::Pairs) return lower(equal);
    for (size_t i = 1; i < equal.size(); ++i) {
      if (*sizesOf(best_)[equal[i]] == *sizesOf(best_)[position])
        MATLENS_CHECK(lower({position, equal[i]}));
    }
    return {};
  }

  /// Tries 1, 2, 3, 4, 5, 8, 9, 16, 17 and so on, where tiles end, and then halves the last gap.
  Result<void> lower(const std::vector<size_t>& positions) {
    const size_t batchSizes = sizesOf(best_).size() - 3;
    Index unit = 1;
    for (const size_t position : positions) {
      if (position >= batchSizes) unit = std::max(unit, scope_.multiples[position - batchSizes]);
    }
    const auto attemptSize = [&](Index units) {
      Case sample = best_;
      for (const size_t position : positions) *sizesOf(sample)[position] = units * unit;
      return attempt(sample);
    };
    Index failing = *sizesOf(best_)[positions[0]] / unit;
    if (failing == 0) return attemptSize(1).map([](bool) {});  // It may not be the cause.
    Index passing = 0;
    for (Index next = 1; next < failing;
         next = next > 2 && next % 2 == 1 ? 2 * (next - 1) : next + 1) {
      MATLENS_TRY(const bool fails, attemptSize(next));
      (fails ? failing : passing) = next;
    }
    while (failing - passing > 1) {
      const Index middle = (failing + passing) / 2;
      MATLENS_TRY(const bool fails, attemptSize(middle));
      (fails ? failing : passing) = middle;
    }
    return {};
  }

  Case best_;
  const Scope& scope_;
  const std::function<Result<bool>(const Case&)>& stillFails_;
  std::vector<Case> tried_;
  double work_ = 0;
};

}  // namespace

Result<Case> shrink(Case failing, const Scope& scope,
                    const std::function<Result<bool>(const Case&)>& stillFails) {
  return Shrinker(std::move(failing), scope, stillFails).run();
}

}  // namespace matlens
