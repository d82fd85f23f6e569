#include "engine/plan/edits.h"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "engine/core/shape_text.h"
#include "engine/core/text.h"
#include "engine/io/open.h"
#include "engine/plan/dialect.h"
#include "engine/plan/sizes.h"

namespace matlens {
namespace {

// Costs. A flag is the likeliest slip, and another size the least likely.
enum Cost : int {
  Flag = 10,
  Option = 14,
  AddedAxis = 16,
  HeadsFirst = 17,
  Permutation = 22,
  Reshape = 26,
  Resize = 40
};
/// Past this rank there are too many permutations for any to be a likely one.
constexpr Index highestPermutedRank = 6;

using Sources = std::vector<std::string>;

/// An operand that was typed as a shape.
struct TypedShape {
  std::string_view name;
  std::string ProblemText::* field;
  Sources axes;
  std::optional<DType> dtype;

  Index rank() const { return std::ssize(axes); }
  Edit becomes(std::string_view verb, const Sources& next, int cost) const {
    return {fmt::format("{} {} to [{}]", verb, name, fmt::join(next, ", ")),
            [member = field, shape = joinAxes(next, dtype)](ProblemText& text) {
              text.*member = shape;
            },
            cost};
  }
};

std::optional<TypedShape> typed(const ProblemText& text, Role role) {
  const auto field = role == Role::A   ? &ProblemText::a
                     : role == Role::B ? &ProblemText::b
                                       : &ProblemText::addend;
  NameScope scope;
  const Result<NamedShape> shape = parseOpenShape(text.*field, scope);
  if (trimmed(text.*field).empty() || namesFile(text.*field) || !shape) return std::nullopt;
  return TypedShape{role == Role::A   ? "A"
                    : role == Role::B ? "B"
                                      : "C",
                    field, shape->sources, shape->dtype};
}

Edit relabelled(Edit edit, std::string label) {
  edit.label = std::move(label);
  return edit;
}

Edit both(const Edit& first, const Edit& second, int cost) {
  return {fmt::format("{} and {}{}", first.label, lowerCase(second.label.substr(0, 1)),
                      second.label.substr(1)),
          [one = first.apply, two = second.apply](ProblemText& text) {
            one(text);
            two(text);
          },
          cost};
}

Edit setting(std::string label, std::string ProblemText::* field, std::string value, int cost) {
  return {std::move(label),
          [field, value = std::move(value)](ProblemText& text) { text.*field = value; }, cost};
}

Sources withOnes(Sources axes, Index at, Index count) {
  axes.insert(axes.begin() + at, count, "1");
  return axes;
}

/// The orders in which one axis has moved or two have swapped, but for what a flag does.
std::vector<Shape> nearOrders(Index rank) {
  std::vector<Shape> orders;
  Shape same(rank);
  std::iota(same.begin(), same.end(), 0);
  for (Index span = 1; span < rank && rank <= highestPermutedRank; ++span) {
    for (Index first = std::min(rank - 1 - span, rank - 3); first >= 0; --first) {
      Shape order = same;
      std::swap(order[first], order[first + span]);
      orders.push_back(order);
      for (const Index shift : {Index{1}, span}) {
        order = same;
        std::rotate(&order[first], &order[first + shift], &order[first + span] + 1);
        if (span > 1) orders.push_back(order);
      }
    }
  }
  return orders;
}

Edit permuted(const TypedShape& operand, const Shape& order) {
  Sources axes;
  for (const Index axis : order) axes.push_back(operand.axes[axis]);
  return operand.becomes("Permute", axes, Permutation);
}

void addAxisEdits(const TypedShape& operand, Index otherRank, std::vector<Edit>& edits) {
  const auto reshape = [&](std::string_view how, const Sources& axes, int cost) {
    edits.push_back(
        relabelled(operand.becomes("", axes, cost),
                   fmt::format("{} {}: [{}]", how, operand.name, fmt::join(axes, ", "))));
  };
  const Index rank = operand.rank();
  if (rank > 2 * highestPermutedRank) return;
  // Between the batch and the matrix is where one is usually forgotten.
  const Index usual = operand.name == "C" ? rank : std::max<Index>(rank - 2, 0);
  for (Index at = 0; at <= rank; ++at) {
    // Further in, it turns a batch of matrices into one of vectors.
    const int oddness = at == usual ? 0 : at > usual && rank > 2 ? 7 : 3;
    reshape("Add an axis to", withOnes(operand.axes, at, 1), AddedAxis + oddness);
  }
  if (otherRank > rank + 1)
    reshape("Add axes to", withOnes(operand.axes, usual, otherRank - rank), AddedAxis);
  for (Index at = 0; at < rank; ++at) {
    Sources fewer = operand.axes;
    fewer.erase(fewer.begin() + at);
    if (operand.axes[at] == "1") reshape("Drop an axis of", fewer, AddedAxis - 1);
  }
  for (const Shape& order : nearOrders(rank)) edits.push_back(permuted(operand, order));
}

void addOptionEdits(const Problem& problem, const Inference& inference, std::vector<Edit>& edits) {
  const DialectRules& rules = rulesOf(problem.dialect);
  for (const Dialect dialect : {rules.lenient, Dialect::Numpy}) {
    edits.push_back(setting(fmt::format("Use {}", rulesOf(dialect).call), &ProblemText::dialect,
                            std::string(nameOf(dialect)),
                            dialect == Dialect::Numpy ? Reshape : Flag - 1));
    if (dialect == Dialect::Numpy) break;
  }
  if (inference.plan.error().field == "dtype") {
    const DType type = rules.types.has(problem.dtype) ? problem.dtype : DType::F32;
    const auto cast = [type](ProblemText& text) {
      text.dtype = traits(type).name;
      text.dtypeA = text.dtypeB = text.dtypeAddend = "";
    };
    edits.push_back({fmt::format("Cast to {}", traits(type).longName), cast, 0});
  }
  edits.push_back(setting("Infer the split", &ProblemText::split, "", Flag - 1));
  if (problem.hasUnknowns()) return;

  const Index rowsOfB = std::max<Index>(inference.b.rows, 1);
  const Index slices = rowsOfB / std::max<Index>(inference.a.columns / problem.heads, 1);
  edits.push_back(setting("Use " + countOf(slices, "key/value head"), &ProblemText::kvHeads,
                          std::to_string(slices), Option));
  // The counts nearest to the one that was given, and the one that B's rows suggest.
  std::vector<Index> counts{inference.a.columns / rowsOfB};
  for (Index step = 1; problem.heads > 1 && step <= 16; ++step) {
    for (const Index count : {problem.heads - step, problem.heads + step}) {
      if (count > 1 && inference.a.columns % count == 0 && counts.size() < 3)
        counts.push_back(count);
    }
  }
  if (problem.heads > 1) counts.push_back(1);
  for (const Index heads : counts) {
    // Someone who gave a head count meant to have several.
    const int cost = problem.heads == 1 ? Permutation : heads == 1 ? AddedAxis : Option;
    edits.push_back(relabelled(both(setting("-", &ProblemText::heads, std::to_string(heads), 0),
                                    setting("-", &ProblemText::kvHeads, "", 0), cost),
                               "Use " + countOf(heads, "head")));
  }
}

/// `batch`, then the operand's last two axes.
Sources withBatch(Sources batch, const TypedShape& operand) {
  batch.insert(batch.end(), operand.axes.end() - 2, operand.axes.end());
  return batch;
}

/// What other dialects do by themselves, spelled out as a reshape.
void addBatchEdits(const Problem& problem, const TypedShape& a, const TypedShape& b,
                   std::vector<Edit>& edits) {
  if (a.rank() < 2 || b.rank() < 2) return;
  const Sources batchA(a.axes.begin(), a.axes.end() - 2);
  const Sources batchB(b.axes.begin(), b.axes.end() - 2);
  const SymbolicShape sizesA = batchOf(problem.a);
  const SymbolicShape sizesB = batchOf(problem.b);
  const SymbolicSize countA = productOf(sizesA);
  const SymbolicSize countB = productOf(sizesB);
  if (alwaysEqual(countA, countB) && a.rank() > 2 && b.rank() > 2) {
    Edit& flat = edits.emplace_back(b.becomes("Reshape", withBatch(batchA, b), Reshape));
    flat.label += ", as paddle-v1 pairs it";
    edits.push_back(relabelled(
        both(a.becomes("-", withBatch({formatSize(countA)}, a), 0),
             b.becomes("-", withBatch({formatSize(countA)}, b), 0),
             rulesOf(problem.dialect).highestRank < std::max(a.rank(), b.rank()) ? Option
                                                                                 : Reshape + 1),
        "Merge the batch axes of both"));
  }
  const bool growsB = countB.value <= countA.value;
  const TypedShape& smaller = growsB ? b : a;
  const bool stretches = std::min(countA.value, countB.value) == 1;
  edits.push_back(smaller.becomes(stretches ? "Expand" : "Resize",
                                  withBatch(growsB ? batchA : batchB, smaller),
                                  stretches ? Option : Resize));

  // More query heads than key heads, on an axis of their own.
  if (a.rank() < 3 || b.rank() < 3 || sizesB.back().value < 2) return;
  const SymbolicSize group = sizesA.back() / sizesB.back();
  if (!isWhole(group) || group.value < 2) return;
  Sources grouped = batchA;
  grouped.back() = formatSize(sizesB.back());
  grouped.push_back(formatSize(group));
  edits.push_back(
      relabelled(both(a.becomes("-", withBatch(grouped, a), 0),
                      b.becomes("-", withOnes(b.axes, b.rank() - 2, 1), 0),
                      a.rank() > 3 ? AddedAxis : Reshape),
                 fmt::format("Let groups of {} in A share one matrix of B", formatSize(group))));
}

}  // namespace

Edit toggleTranspose(const Problem& problem, Role role) {
  const bool isA = role == Role::A;
  return {fmt::format("{} {}", problem.operand(role).transpose ? "Do not transpose" : "Transpose",
                      isA ? 'A' : 'B'),
          [isA](ProblemText& text) {
            bool& transpose = isA ? text.transposeA : text.transposeB;
            const bool wasAdjoint = std::exchange(isA ? text.adjointA : text.adjointB, false);
            transpose = !transpose && !wasAdjoint;
          },
          isA ? Flag + 1 : Flag};
}

std::vector<Edit> axisEdits(const ProblemText& text, const Problem& problem) {
  std::vector<Edit> edits;
  const std::optional<TypedShape> a = typed(text, Role::A);
  const std::optional<TypedShape> b = typed(text, Role::B);
  if (b) addAxisEdits(*b, problem.a.rank(), edits);
  if (a) addAxisEdits(*a, problem.b.rank(), edits);
  if (!a || !b || a->rank() != b->rank()) return edits;
  for (const Shape& order : nearOrders(a->rank())) {
    const bool headsFirst = order == Shape{0, 2, 1, 3};
    edits.push_back(relabelled(
        both(permuted(*a, order), permuted(*b, order), headsFirst ? HeadsFirst : Permutation + 4),
        fmt::format("Permute both by ({})", fmt::join(order, ", "))));
  }
  return edits;
}

std::vector<Edit> candidateEdits(const ProblemText& text, const Problem& problem) {
  const Inference inference = infer(problem);
  if (inference.plan) return {};
  const Edit flipA = toggleTranspose(problem, Role::A);
  const Edit flipB = toggleTranspose(problem, Role::B);
  std::vector<Edit> edits = axisEdits(text, problem);
  const std::optional<TypedShape> a = typed(text, Role::A);
  const std::optional<TypedShape> b = typed(text, Role::B);
  if (a && b) addBatchEdits(problem, *a, *b, edits);
  addOptionEdits(problem, inference, edits);
  // A second slip is most often a forgotten transpose.
  for (const Edit& edit : std::vector(edits)) {
    Edit& twice = edits.emplace_back(both(edit, flipB, edit.cost + Flag / 2));
    twice.parts = {edit.label};
    // Attention scores need both, though the transpose alone would multiply.
    if (edit.cost != HeadsFirst) twice.parts.push_back(flipB.label);
  }
  edits.insert(edits.end(), {flipB, flipA, both(flipA, flipB, AddedAxis)});
  edits.push_back({"Swap A and B",
                   [](ProblemText& next) {
                     std::swap(next.a, next.b);
                     std::swap(next.dtypeA, next.dtypeB);
                     std::swap(next.transposeA, next.transposeB);
                     std::swap(next.adjointA, next.adjointB);
                   },
                   Flag + 2});

  if (inference.plan.error().field == "addend") {
    if (const auto addend = typed(text, Role::Addend)) {
      const size_t first = edits.size();
      addAxisEdits(*addend, std::max(problem.a.rank(), problem.b.rank()), edits);
      if (addend->rank() == 2)
        edits.push_back(addend->becomes("Transpose", {addend->axes[1], addend->axes[0]}, Flag));
      for (size_t i = first; i < edits.size(); ++i) edits[i].cost -= Flag;
    }
    edits.push_back(setting("Leave C out", &ProblemText::addend, "", Permutation));
  }
  const AlignedAxis& summed = inference.axes[inference.axes.size() - 2];
  if (b && b->rank() > 0 && summed.b->clashes && problem.heads >= problem.kvHeads.value_or(1)) {
    Sources resized = b->axes;
    resized[b->rank() - (b->rank() == 1 || problem.b.transpose ? 1 : 2)] =
        formatSize(summed.a->symbol / headsOf(problem) * kvHeadsOf(problem));
    edits.push_back(b->becomes("Resize", resized, Resize));
  }
  std::ranges::stable_sort(edits, {}, &Edit::cost);
  return edits;
}

}  // namespace matlens
