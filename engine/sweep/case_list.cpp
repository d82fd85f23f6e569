#include "engine/sweep/case.h"

#include <algorithm>
#include <random>

namespace matlens {
namespace {

using Cases = std::vector<Case>;
using Batches = std::pair<Shape, Shape>;

/// Only rounding up to large multiples takes an ordinary case past this.
constexpr double mostWork = 3e8;

/// Sizes at and around the tiles that kernels use, in one axis at a time and in all three.
Cases tileEdges() {
  Cases cases;
  for (const Index tile : {4, 8, 16, 32, 64, 128, 256}) {
    for (const Index size : {tile - 1, tile, tile + 1}) {
      cases.insert(cases.end(), {{size, 32, 16}, {16, size, 32}, {32, 16, size}});
    }
    if (tile < 256) cases.insert(cases.end(), {{tile, tile, tile}, {tile + 3, tile + 5, tile + 1}});
  }
  cases.push_back({257, 19, 259});
  return cases;
}

Cases emptyAxes() {
  return {{0, 3, 4},
          {2, 0, 4},
          {2, 3, 0},
          {0, 0, 0},
          {33, 0, 17, {{2}}, {{2}}},
          {2, 3, 4, {{0}}, {{0}}},
          {2, 3, 4, {{1}}, {{0}}},
          {2, 3, 4, {{0}}, {{1}}},
          {2, 3, 4, {{2, 0}}, {}},
          {1, 0, 1, {.vector = true}, {.vector = true}}};
}

Cases vectors() {
  const Case::Side vector{.vector = true};
  Cases cases;
  for (const Index k : {1, 5, 67}) {
    cases.insert(cases.end(), {{1, k, 1, vector, vector},
                               {1, k, 7, vector, {}},
                               {6, k, 1, {}, vector},
                               {1, k, 4, vector, {{2}}},
                               {3, k, 1, {{2, 3}}, vector}});
  }
  return cases;
}

Cases batches() {
  Cases cases{{4, 4, 4, {{4}}, {{4}}}, {32, 32, 32, {{2}}, {{2}}}, {17, 35, 9, {{3}}, {{3}}}};
  for (const Shape& batch :
       std::vector<Shape>{{1}, {2}, {7}, {33}, {257}, {2, 3}, {3, 1}, {2, 3, 4}}) {
    cases.push_back({3, 5, 4, {batch}, {batch}});
  }
  return cases;
}

Cases broadcasts() {
  Cases cases;
  for (const auto& [x, y] : std::vector<Batches>{{{1}, {}},
                                                 {{4}, {}},
                                                 {{2, 3}, {}},
                                                 {{1}, {5}},
                                                 {{3, 1}, {1, 2}},
                                                 {{3, 1}, {4}},
                                                 {{2, 3}, {3}},
                                                 {{2, 3}, {2, 1}},
                                                 {{3, 3}, {3}},
                                                 {{2, 1, 3}, {4, 1}}}) {
    cases.insert(cases.end(), {{2, 3, 4, {x}, {y}}, {5, 8, 3, {y}, {x}}});
  }
  cases.push_back({32, 32, 32, {{1}}, {{32}}, Fill::Ones});
  return cases;
}

/// Square operands let a wrong layout run without a fault in shape.
Cases plainShapes() {
  return {{2, 3, 4}, {8, 8, 8}, {33, 18, 21}, {2, 3, 5, {{4}}, {{4}}}, {6, 7, 5, {{3, 1}}, {{2}}}};
}

Cases transposes() {
  Cases cases;
  for (const auto& [a, b] : {std::pair(Op::Transpose, Op::None), std::pair(Op::None, Op::Transpose),
                             std::pair(Op::Transpose, Op::Transpose),
                             std::pair(Op::Adjoint, Op::None), std::pair(Op::None, Op::Adjoint)}) {
    for (Case sample : plainShapes()) {
      sample.a.op = a;
      sample.b.op = b;
      cases.push_back(sample);
    }
  }
  return cases;
}

/// The plain shapes, once for each value of one field.
template <class T>
Cases varied(T Case::* field, std::initializer_list<T> values) {
  Cases cases;
  for (const T& value : values) {
    for (Case sample : plainShapes()) {
      sample.*field = value;
      cases.push_back(sample);
    }
  }
  return cases;
}

Cases heads() {
  Cases cases;
  for (const Split split : {Split::Rows, Split::Columns}) {
    for (const auto& [count, slices] : {std::pair(2, 2), {3, 3}, {4, 2}, {6, 2}, {4, 1}}) {
      for (Case sample : Cases{{3, 6, 4}, {5, 9, 5, {{2}}, {{2}, Op::Transpose}}}) {
        sample.heads = count;
        sample.kvHeads = slices;
        sample.split = split;
        cases.push_back(sample);
      }
    }
  }
  return cases;
}

Cases scaling() {
  Cases cases = varied<std::string>(&Case::alpha, {"0.125"});
  for (const char* beta : {"0", "", "-0.5"}) {
    for (const auto& axes :
         std::vector<std::vector<bool>>{{true, true, true}, {true}, {true, false}, {}}) {
      for (Case sample : Cases{{5, 7, 9, {{2}}, {{2}}}, {3, axes.size() == 3 ? 0 : 16, 4}}) {
        sample.alpha = sample.m == 3 ? "" : "-3";
        sample.beta = beta;
        sample.addend = axes;
        cases.push_back(sample);
      }
    }
  }
  return cases;
}

Cases gradients() {
  Cases cases;
  for (const Cases& group : {plainShapes(), broadcasts(), vectors(), heads(), emptyAxes()}) {
    for (size_t i = 0; i < group.size(); i += group.size() > 5 ? 3 : 1) cases.push_back(group[i]);
  }
  for (Case& sample : cases) sample.gradients = true;
  return cases;
}

/// Narrow inputs and narrow sums show only in these.
Cases longSums() {
  return {{16, 1536, 16},
          {8, 1025, 9},
          {4, 4096, 4, {}, {}, Fill::Ones},
          {5, 4100, 3, {}, {}, Fill::Uniform},
          {2, 65537, 3}};
}

/// Past what a 16-bit index, or one axis of a CUDA grid, can count.
Cases large() {
  return {{2, 4, 2, {{65536}}, {{65536}}}, {1, 3, 2, {{66000}}, {}}, {65539, 3, 2}, {2, 3, 65539}};
}

class Lister {
 public:
  Lister(const Scope& scope, std::uint64_t seed) : scope_(scope), random_(seed) {}

  Cases chosen() {
    Cases cases;
    const auto add = [&](std::string_view kind, const Cases& group, bool everyType = false) {
      for (const Case& sample : group) {
        for (size_t turn = 0; turn < (everyType ? scope_.types.size() : 1); ++turn) {
          addFitted(kind, sample, cases);
        }
      }
    };
    add("small",
        {{1, 1, 1}, {2, 2, 2}, {3, 3, 3}, {2, 3, 4}, {1, 5, 1}, {4, 1, 3}, {1, 9, 6}, {7, 6, 1}});
    add("tile edges", tileEdges());
    add("empty axes", emptyAxes());
    add("vectors", vectors());
    add("batches", batches());
    add("broadcasts", broadcasts());
    add("transposes", transposes());
    add("layouts", varied(&Case::layout, {KernelLayout::ColumnMajor, KernelLayout::Padded}));
    add("exact data", varied(&Case::fill, {Fill::Integers, Fill::Identity}));
    add("NaN, infinity", varied(&Case::fill, {Fill::Special, Fill::Special}));
    add("heads", heads());
    add("alpha, addend", scaling());
    add("gradients", gradients());
    add("long sums", longSums(), true);
    add("large", large());
    add("large",
        {{46400, 1, 46400}, {1024, 1, 1024, {{2049}}, {{2049}}}});  // Past 2³¹ elements of Out.
    return cases;
  }

  void addRandom(Cases& cases) {
    Case sample{size(), size(), size()};
    for (Index axes = pick({0, 0, 1, 1, 1, 2, 3}); axes > 0; --axes) {
      const Index length = sample.work() > 1e5 ? pick({1, 2}) : pick({1, 2, 2, 3, 5});
      sample.a.batch.push_back(sometimes(Feature::Broadcasts, 5) ? 1 : length);
      sample.b.batch.push_back(sometimes(Feature::Broadcasts, 5) ? 1 : length);
    }
    for (Case::Side* side : {&sample.a, &sample.b}) {
      if (!side->batch.empty() && sometimes(Feature::Broadcasts, 6))
        side->batch.erase(side->batch.begin());
      if (sometimes(Feature::Transposes, 5)) side->op = pick({Op::Transpose, Op::Adjoint});
    }
    if (sometimes(Feature::Layouts, 10))
      sample.layout = pick({KernelLayout::ColumnMajor, KernelLayout::Padded});
    if (oneIn(5)) sample.fill = pick({Fill::Integers, Fill::Uniform});
    if (sometimes(Feature::Special, 25)) sample.fill = Fill::Special;
    if (sample.work() < 1e5 && sometimes(Feature::Heads, 5)) {
      sample.kvHeads = pick({1, 2, 3});
      sample.heads = sample.kvHeads * pick({1, 2});
      if (sample.heads > 1) sample.split = pick({Split::Rows, Split::Columns});
    }
    sample.gradients = sometimes(Feature::Gradients, 8);
    if (sometimes(Feature::Scaling, 5)) sample.alpha = pick({"2", "-1", "0.3"});
    if (!sample.gradients && sometimes(Feature::Scaling, 5)) {
      sample.beta = pick({"", "0", "0.7"});
      sample.addend = {!oneIn(3), !oneIn(3), !oneIn(3)};
    }
    addFitted("random", sample, cases);
  }

 private:
  // The distributions of the standard library differ between its implementations.
  Index below(Index end) { return static_cast<Index>(random_() % static_cast<std::uint64_t>(end)); }
  bool oneIn(Index odds) { return below(odds) == 0; }
  bool sometimes(Feature feature, Index odds) {
    return oneIn(odds) && scope_.features.has(feature);
  }
  template <class T>
  T pick(std::initializer_list<T> values) {
    return std::data(values)[below(std::ssize(values))];
  }
  Index size() {
    const Index tile = pick({2, 4, 8, 8, 16, 16, 32, 64});
    return oneIn(3) ? tile : 1 + below(tile + tile / 2);
  }

  /// Rounds to the scope's multiples. Ordinary sizes become one to four tiles, so that they vary.
  void resize(Case& sample) const {
    const std::array sizes{&sample.m, &sample.k, &sample.n};
    const bool isLarge = sample.features().has(Feature::Large);
    for (size_t axis = 0; axis < sizes.size(); ++axis) {
      Index& size = *sizes[axis];
      const Index multiple = scope_.multiples[axis];
      if (multiple == 1 || size == 0) continue;
      size = isLarge || size > 4 * multiple ? roundUp(size, multiple)
                                            : multiple * (1 + size % (multiple > 32 ? 2 : 4));
    }
  }

  /// Adds the case, or else the nearest one that the scope admits, if there is one.
  void addFitted(std::string_view kind, Case sample, Cases& cases) {
    const bool huge = sample.features().has(Feature::Huge);
    sample.kind = kind;
    sample.dtype = scope_.types[turn_++ % scope_.types.size()];
    sample.seed = below(100'000);
    for (Case::Side* side : {&sample.a, &sample.b}) {
      if (side->op == Op::Adjoint && !isComplex(sample.dtype)) side->op = Op::Transpose;
    }
    if (isComplex(sample.dtype) && !sample.alpha.empty() && oneIn(2)) sample.alpha += "+0.5j";
    resize(sample);
    if ((sample.a.vector && sample.m != 1) || (sample.b.vector && sample.n != 1)) return;
    if (!huge && sample.work() > mostWork) return;

    const Shape batch = sample.batch();
    const bool adaptable =
        !sample.a.vector && !sample.b.vector && kind != "broadcasts" && kind != "batches";
    // Some dialects want equal batch axes, or exactly one.
    std::vector<Batches> attempts{{sample.a.batch, sample.b.batch}};
    if (adaptable)
      attempts.insert(attempts.end(),
                      {{batch, batch}, {{elementCount(batch)}, {elementCount(batch)}}});
    if (adaptable && kind == "random") attempts.emplace_back();
    for (const Batches& attempt : attempts) {
      std::tie(sample.a.batch, sample.b.batch) = attempt;
      if (scope_.admit(sample)) return cases.push_back(sample);
    }
  }

  const Scope& scope_;
  std::mt19937_64 random_;
  size_t turn_ = 0;
};

}  // namespace

std::vector<Case> listCases(const Scope& scope, Index count, std::uint64_t seed) {
  Lister lister(scope, seed);
  const Cases chosen = lister.chosen();
  const Index kept = std::min(count, std::ssize(chosen));
  Cases cases, last;
  for (Index i = 0; i < kept; ++i) {
    const Case& sample = chosen[i * std::ssize(chosen) / kept];
    (sample.features().has(Feature::Large) ? last : cases).push_back(sample);
  }
  for (Index tries = 0; std::ssize(cases) + std::ssize(last) < count && tries < 20 * count;
       ++tries) {
    lister.addRandom(cases);
  }
  cases.insert(cases.end(), last.begin(), last.end());
  return cases;
}

}  // namespace matlens
